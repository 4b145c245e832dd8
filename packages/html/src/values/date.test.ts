import { readDate as read } from "../values.ts";

const LOCALES =
  `en-US en-GB en-IN de de-AT fr fr-CA es es-MX pt pt-PT it nl sv da nb fi pl cs sk sl hr ro hu bg el tr ru uk
lt lv et ca he ar-EG hi bn th vi id ms ja zh zh-TW ko`.split(/\s/);
const DAYS = Array.from(
  { length: 12 },
  (_, month) => new Date(Date.UTC(2026, month, 1 + ((month * 5) % 28), month * 2, 35)),
);

test.each(LOCALES)("reads the dates that Intl writes for %s, and never swaps day and month", (locale) => {
  for (const date of DAYS) {
    const iso = date.toISOString();
    const write = (options) => date.toLocaleString(locale, { ...options, timeZone: "UTC" });
    for (const text of [write({ dateStyle: "full" }), write({ dateStyle: "long" }), write({ dateStyle: "medium" })]) {
      expect([text, read(text, locale)]).toEqual([text, iso.slice(0, 10)]);
    }
    const short = write({ dateStyle: "short" });
    expect([short, read(short, locale) ?? iso.slice(0, 10)]).toEqual([short, iso.slice(0, 10)]);
    const timed = write({ dateStyle: "long", timeStyle: "short" });
    expect([timed, read(timed, locale)]).toEqual([timed, iso.slice(0, 19)]);
  }
});

test.each(
  Object.entries({
    "2026-03-01": "2026-03-01",
    "2026-03-01 10:00": "2026-03-01T10:00:00",
    "2026-03-01T10:00-05:00": "2026-03-01T15:00:00.000Z",
    "2026-03-01t10:00:00.123456z": "2026-03-01T10:00:00.123Z",
    "2026-03-01 00:30:00 +0100": "2026-02-28T23:30:00.000Z",
    "20260301T100000Z": "2026-03-01T10:00:00.000Z",
    "Sun, 01 Mar 2026 10:00:00 EST": "2026-03-01T15:00:00.000Z",
    "Sun Mar 01 2026 10:00:00 GMT+0100 (CET)": "2026-03-01T09:00:00.000Z",
    "Sun Mar  1 10:00:00 UTC 2026": "2026-03-01T10:00:00.000Z",
    "Posted on Sept. 3rd, 2026 at 12:05 a.m. by Ann": "2026-09-03T00:05:00",
    "10:00 May 3, 2026": "2026-05-03T10:00:00",
    "the 1st of March 2026, 5pm": "2026-03-01T17:00:00",
    "1 March 2026, 10:00-12:00": "2026-03-01T10:00:00",
    "01-MAR-2026": "2026-03-01",
    "Stand: 1. März 2026, 14.30 Uhr": "2026-03-01T14:30:00",
    "1er février 2026 à 9h05": "2026-02-01T09:05:00",
    "13/03/2026": "2026-03-13",
    "03/13/2026": "2026-03-13",
    "03/03/2026": "2026-03-03",
    1772359200: "2026-03-01T10:00:00.000Z",
  }),
)("%s is %s", (text, expected) => expect(read(text)).toBe(expected));

test.each([
  ["03/04/2026", undefined],
  ["03/04/2026", "en"],
  ["03/04/2026", "en-US"],
  ["03/04/2026", "de"],
  ["13/03/12", "en"],
  ["30 February 2026", "en"],
  ["2026-13-01", "en"],
  ["2026-03-01T25:00", "en"],
  ["0000-00-00", "en"],
  ["March 2026", "en"],
  ["3 March", "en"],
  ["yesterday", "en"],
  ["1 listopada 2026", undefined],
  ["1404/12/10", "fa"],
])("%s in %s is not guessed at", (text, language) => expect(read(text, language)).toBeUndefined());

test("a date that is written as the page's language writes it has the day first", () => {
  expect([read("03.04.2026", "de"), read("03/04/2026", "fr")]).toEqual(["2026-04-03", "2026-04-03"]);
});

test.each(LOCALES)("a range that Intl writes for %s gives its start", (locale) => {
  const start = Date.UTC(2026, 2, 15, 11, 30);
  for (const dateStyle of ["full", "long", "medium"]) {
    const format = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC" });
    for (const end of [Date.UTC(2026, 2, 17), Date.UTC(2026, 3, 14), Date.UTC(2027, 0, 14)]) {
      const text = format.formatRange(start, end);
      expect([text, read(text, locale)]).toEqual([text, "2026-03-15"]);
    }
  }
  const format = new Intl.DateTimeFormat(locale, { dateStyle: "long", timeStyle: "short", timeZone: "UTC" });
  for (const from of [start, start + 3 * 3_600_000]) {
    const text = format.formatRange(from, start + 5 * 3_600_000);
    expect([text, read(text, locale)]).toEqual([text, new Date(from).toISOString().slice(0, 19)]);
  }
});

test.each([
  ["March 5, 2026 2:30–4:00 PM", "2026-03-05T14:30:00"],
  ["March 5, 2026 2-4pm EST", "2026-03-05T19:00:00.000Z"],
  ["March 5, 2026 from 11 to 1 p.m.", "2026-03-05T11:00:00"],
  ["5. März 2026, 14.30–16.00 Uhr", "2026-03-05T14:30:00"],
  ["5 March 2026 14:30-16:00 CET", "2026-03-05T13:30:00.000Z"],
  ["5 March 2026 – 7 March 2026 16:00", "2026-03-05"],
  ["5-7 March 2026", "2026-03-05"],
  ["du 5 au 7 mars 2026", "2026-03-05"],
  ["Thu 5th - Sat 7th March 2026", "2026-03-05"],
  ["28 Dec – 3 Jan 2026", "2025-12-28"],
  ["15.-17.03.2026", "2026-03-15"],
  ["Issue 30 - 7 March 2026", "2026-03-07"],
  ["Part 2 - 7 March 2026", undefined],
  ["Thu, 05 Mar 26 14:30:00 GMT", "2026-03-05T14:30:00.000Z"],
  ["Sunday, 06-Nov-94 08:49:37 GMT", "1994-11-06T08:49:37.000Z"],
  ["2026-03-05-05:00", "2026-03-05"],
  ["2026-03-05+01:00", "2026-03-05"],
  ["Thu Mar 05 14:30:00 CST 2026", "2026-03-05T14:30:00"],
  ["5 March 2026 14:30 IST", "2026-03-05T14:30:00"],
  ["Thu, 05 Mar 2026 14:30:00 -0600 (CST)", "2026-03-05T20:30:00.000Z"],
])("%s gives %s", (text, expected) => expect(read(text)).toBe(expected));
