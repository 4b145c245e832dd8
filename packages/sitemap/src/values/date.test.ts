import fc from "fast-check";
import { parseDate } from "./date.ts";

test.each([
  ["2024", "2024-01-01T00:00:00.000Z"],
  ["2024-03", "2024-03-01T00:00:00.000Z"],
  ["2024-02-29", "2024-02-29T00:00:00.000Z"],
  ["2024-03-05T10:00+01:00", "2024-03-05T09:00:00.000Z"],
  ["2024-03-05T10:00:00.1234567-0530", "2024-03-05T15:30:00.123Z"],
  [" 2024-03-05 10:00:00 UTC ", "2024-03-05T10:00:00.000Z"],
  ["2024-03-05T24:00:00Z", "2024-03-06T00:00:00.000Z"],
  ["20240305T100000Z", "2024-03-05T10:00:00.000Z"],
  ["Tue, 05 Mar 2024 10:00:00 EST", "2024-03-05T15:00:00.000Z"],
  ["Tue Mar  5 10:00:00 2024", "2024-03-05T10:00:00.000Z"],
  ["Tue Mar 05 10:00:00 EST 2024", "2024-03-05T15:00:00.000Z"],
  ["March 5, 2024 1:30 PM", "2024-03-05T13:30:00.000Z"],
])("%s is %s", (text, expected) => expect(parseDate(text)).toBe(expected));

test.each(["2024/3/25", "25.03.2024", "25/03/2024", "3/25/2024", "25-Mar-24", "25th March 2024"])(
  "%s is 25 March",
  (text) => expect(parseDate(text)).toBe("2024-03-25T00:00:00.000Z"),
);

test.each([
  "",
  "soon",
  "2023-02-29",
  "0000-00-00",
  "2024-13-01",
  "2024-03-05T25:00",
  "01/02/2024",
  "2024-03-05 10:00 XYZ",
])("%j is no date", (text) => expect(parseDate(text)).toBeUndefined());

test("any moment is read back from its ISO and HTTP spellings", () => {
  const seconds = fc.integer({ min: 0, max: 2 ** 32 });
  const property = fc.property(seconds, (second) => {
    const date = new Date(second * 1000);
    const iso = date.toISOString();
    expect([iso, iso.replace(".000", ""), date.toUTCString()].map(parseDate)).toEqual([iso, iso, iso]);
  });
  fc.assert(property, { seed: 1 });
});
