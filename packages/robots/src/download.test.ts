import { download } from "./download.ts";

test("an asctime Retry-After is in GMT", async () => {
  const [weekday, day, month, year, time] = new Date(Date.now() + 30_000).toUTCString().split(/,? /);
  const headers = { "retry-after": `${weekday} ${month} ${day} ${time} ${year}` };
  const context = Object.assign(Object.create(null), { fetch: async () => ({ status: 503, headers }) });
  const result = await download("http://site.test/robots.txt", 100, context);
  expect(result).toMatchObject({ retryAfterMs: expect.closeTo(25_000, -4.3) });
});
