import { jest } from "@jest/globals";
import { times } from "../../../../test/support.ts";
import { StreamClock, WholeClock } from "./clock.ts";

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

function started(clock) {
  const expiries = [];
  clock.onExpiry = ({ code }) => {
    expiries.push(code);
    clock.stop();
  };
  clock.start();
  return expiries;
}

test("the time for which the crawler keeps the server waiting does not count, and that for connecting does", () => {
  const clock = new WholeClock(1000, 200);
  const expiries = started(clock);
  jest.advanceTimersByTime(500);
  clock.stop();
  jest.advanceTimersByTime(5000);
  clock.start();
  jest.advanceTimersByTime(299);
  expect(expiries).toEqual([]);
  jest.advanceTimersByTime(1);
  expect(expiries).toEqual(["ETIMEDOUT"]);
});

test.each([
  [1, ["CRAWL_TOO_SLOW"]],
  [500, ["CRAWL_TOO_SLOW"]],
  [5000, []],
])("an hour's stream of %d bytes a second ends with %j", (bytes, expected) => {
  const clock = new StreamClock(30_000);
  const expiries = started(clock);
  for (const _ of times(3600)) {
    jest.advanceTimersByTime(1000);
    clock.heard(bytes);
  }
  expect(expiries).toEqual(expected);
});
