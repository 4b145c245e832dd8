import { DAY, type Day, GAP, MONTH, YEAR } from "./date-parts.ts";
import { startOfRange, withoutLastDay } from "./day-range.ts";
import { byLocale, localeOf, plainDigits } from "./locale.ts";
import { monthOf } from "./months.ts";
import { takeTime } from "./time.ts";

const YEAR_FIRST =
  /(?<!\d)(\d{4})(?:[-/]|\. ?| ?[年년] ?)(\d\d?)(?:[-/]|\. ?| ?[月월] ?)(\d\d?)(?!\d)|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d|[./-]\d)/;
const VIETNAMESE = /(?<!\d)(\d\d?) (?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})/i;

const NAMED = [
  `${DAY}${GAP}${MONTH}${GAP}${YEAR}`,
  `${MONTH}${GAP}${DAY}[ ,/-]+${YEAR}`,
  `${YEAR}(?:\\.? ?(?:m\\.)? ?|-)${MONTH}${GAP}${DAY}`,
  `${YEAR}\\. gada ${DAY}${GAP}${MONTH}`,
];
let named: RegExp[] | undefined;

/** How a language writes a date in figures: "d.m.y". */
const patternOf = byLocale((locale) => {
  const parts = new Intl.DateTimeFormat(locale, { dateStyle: "short" }).formatToParts(0);
  return plainDigits(parts.map(({ type, value }) => (type === "literal" ? value.trim() : type[0])).join(""));
});
const calendarOf = byLocale((locale) => new Intl.DateTimeFormat(locale).resolvedOptions().calendar);

/**
 * A date in figures, if it can be read in one way only, or is written just as the page's language writes a date with the
 * day first. No language vouches for the month first: templates put `lang="en-US"` on pages from everywhere.
 */
function inFigures([, first, mark, second, year = ""]: RegExpExecArray, locale: string | undefined): Day | undefined {
  const [a, b] = [Number(first), Number(second)];
  const isDayFirst = locale !== undefined && patternOf(locale).startsWith(`d${mark}m`);
  // With two digits, the year could as well be the first.
  if (year.length === 2)
    return isDayFirst && calendarOf(locale) === "gregory"
      ? [Number(year) + (Number(year) < 69 ? 2000 : 1900), b, a]
      : undefined;
  if (b > 12) return [Number(year), a, b];
  return a > 12 || a === b || isDayFirst ? [Number(year), b, a] : undefined;
}

function findDay(text: string, locale: string | undefined): Day | undefined {
  const candidates: [index: number, day: Day | undefined][] = [];
  const [yearFirst, yearLast, vietnamese] = [YEAR_FIRST, YEAR_LAST, VIETNAMESE].map((pattern) => pattern.exec(text));
  if (yearFirst) candidates.push([yearFirst.index, yearFirst.slice(1).filter(Boolean).map(Number) as Day]);
  if (yearLast) candidates.push([yearLast.index, inFigures(yearLast, locale)]);
  if (vietnamese) candidates.push([vietnamese.index, vietnamese.slice(1).reverse().map(Number) as Day]);
  named ??= NAMED.map((pattern) => new RegExp(pattern, "giu"));
  for (const { groups = {}, index } of named.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const month = monthOf(groups.month as string, locale);
    if (month) candidates.push([index, [Number(groups.year), month, Number(groups.day)]]);
  }
  const [index, day] = candidates.sort(([a], [b]) => a - b)[0] ?? [];
  return day && index ? startOfRange(text.slice(0, index), day, locale) : day;
}

function isoDay([written, month, day]: Day, locale: string | undefined): string | undefined {
  const calendar = locale && calendarOf(locale);
  const year = calendar === "buddhist" && written > 2400 ? written - 543 : written;
  if (year < (calendar === "persian" ? 1700 : 1000) || year > 2400) return undefined;
  const date = new Date(Date.UTC(year, month - 1, day));
  // Date rolls 30 February over into March.
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : undefined;
}

/** Rewrites the standard forms that the general rules would misread. */
function spellOut(text: string): string {
  return (
    text
      .replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/, "$1-$2-$3T$4:$5:$6")
      // XML Schema's date has a zone, but no time.
      .replace(/(?<=\d{4}-\d\d-\d\d)[+-]\d\d:\d\d(?![:\d])/, "")
      // Danish and Finnish write the times of a range with dots.
      .replace(/(?<=\d{4},? )(\d\d?)\.(\d\d) ?[-–] ?(\d\d?)\.(\d\d)$/, "$1:$2–$3:$4")
      // RFC 822's year has two digits, and RFC 5322 says which century they mean.
      .replace(/(?<=(?<!\d)\d\d?[ -][a-z]{3}[ -])\d\d(?= \d\d?:\d\d)/i, (year) => (year < "50" ? "20" : "19") + year)
  );
}

/**
 * The first date in a text, as ISO 8601, or `undefined`. It is no more exact than the text: `2026-03-01` with no time,
 * `2026-03-01T10:00:00` with no zone, and otherwise `2026-03-01T09:00:00.000Z`. A range gives its start.
 *
 * ```ts
 * readDate("03.04.2026", "de"); // "2026-04-03"
 * ```
 */
export function readDate(written: string, language?: string): string | undefined {
  const text = plainDigits(written.trim().slice(0, 1000)).replace(/\s+/g, " ");
  // Unix time, in seconds or milliseconds.
  if (/^1\d{9}(?:\d{3})?$/.test(text)) return new Date(Number(text.padEnd(13, "0"))).toISOString();
  const { time, before = "", rest } = takeTime(spellOut(text));
  const locale = localeOf(language);
  const found = findDay(withoutLastDay(rest.replace(/ +/g, " ")), locale);
  const day = found && isoDay(found, locale);
  if (!day || time === null) return undefined;
  // A time that follows a second date is that date's.
  if (!time || /(?<!\d)(?:19|20)\d\d(?!\d).*(?<!\d)(?:19|20)\d\d(?!\d)/.test(before)) return day;
  const local = `${day}T${time.clock}`;
  return time.offset === undefined ? local : new Date(Date.parse(`${local}Z`) - time.offset * 60_000).toISOString();
}
