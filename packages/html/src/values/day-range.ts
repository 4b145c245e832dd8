import { DAY, type Day, GAP, MONTH } from "./date-parts.ts";
import { byLocale } from "./locale.ts";
import { monthOf } from "./months.ts";

const MARK = "(?:,? ?[-–—~〜&] ?|,? (?:to|until|till|through|and|bis(?: zum)?|und|au|et|al?|y|e|t/m|tot|до|по) )";
/** The range mark that ends a text, with the name of a weekday after it. */
const LAST_MARK = new RegExp(`${MARK}(?:(?<weekday>[\\p{L}\\p{M}-]+(?: \\p{L}+)?)\\.?[,،]? )?$`, "iu");
const PREPOSITION = /^(?:from|on|the|between|vom?n?|am|du|les?|del?|dal|van|от|с)$/i;
let starts: RegExp[] | undefined;

const weekdaysIn = byLocale((locale) => {
  const format = new Intl.DateTimeFormat(locale, { weekday: "long", timeZone: "UTC" });
  return Array.from({ length: 7 }, (_, day) => format.format(day * 86_400_000).toLowerCase());
});
const isWeekday = (word: string, locale = "en"): boolean =>
  word.length > 1 && [...weekdaysIn(locale), ...weekdaysIn("en")].some((name) => name.startsWith(word.toLowerCase()));

/** Drops the last day of a range that stands inside its date: "March 5–7, 2026" and "2026. gada 5.–7. marts". */
export function withoutLastDay(text: string): string {
  return text
    .replace(
      /(?<=\p{L}\.? \d\d?(?:st|nd|rd|th)?)(?: ?[-–—&] ?| (?:to|through|and) )\d\d?(?:st|nd|rd|th)?(?=,? \d{4})/u,
      "",
    )
    .replace(/(?<=gada \d\d?\.) ?[-–] ?\d\d?\./, "")
    .replace(/(?<=\d\.)-(?=\d)/, "–");
}

/** The month and day that end a text, as "5 March", "March 5", "5.3." and "5 tháng 3" do. */
function dayAndMonth(text: string, locale: string | undefined): [month: number, day: number] | undefined {
  starts ??= [`${DAY}${GAP}${MONTH}$`, `${MONTH}${GAP}${DAY}$`].map((pattern) => new RegExp(pattern, "iu"));
  for (const { day, month = "" } of starts.map((pattern) => pattern.exec(text)?.groups ?? {})) {
    const number = day && monthOf(month, locale);
    if (number) return [number, Number(day)];
  }
  const [, day, month] = /(?<![\d.])(\d\d?)(?:\. ?(?=\d+\.|\d\d$)| (?:tháng|thg) )(\d\d?)\.?$/.exec(text) ?? [];
  return day ? [Number(month), Number(day)] : undefined;
}

/**
 * The start of a range such as "5–7 March 2026", whose only whole date is its end. `before` is the text before that date.
 * A date that ends no range is given back as it is. Where that is unclear, the result is `undefined`.
 */
export function startOfRange(before: string, end: Day, locale: string | undefined): Day | undefined {
  const mark = LAST_MARK.exec(before.slice(-40));
  const weekday = mark?.groups?.weekday;
  if (!mark || (weekday && !isWeekday(weekday, locale))) return end;
  const text = before.slice(0, -mark[0].length).slice(-40).trimEnd();
  if (!/\d/.test(text)) return end;
  const [year, lastMonth, lastDay] = end;
  const [month, day = 0] = dayAndMonth(text, locale) ?? [];
  // "10.05 – 17.03.2026" may as well start with a time.
  if (month && month > lastMonth && /\.\d\d$/.test(text)) return undefined;
  // "28 December – 3 January 2026" starts in 2025.
  if (month) return [month > lastMonth ? year - 1 : year, month, day];
  // The order of "3/4 – 13/4/2026" is not known here.
  if (/(?<![\d/])\d\d?\/\d\d?$/.test(text)) return undefined;
  const [, word = "", first] =
    /(?:(\p{L}+)\.? |(?<![\p{L}\d.,:/#-]))(\d\d?)(?:st|nd|rd|th|er|[.º])?$/u.exec(text) ?? [];
  if (!first || Number(first) >= lastDay) return end;
  // In "Part 2 - 7 March 2026" the first number may be no day.
  const mayBeLabel = word !== "" && /^ [-–—] $/.test(mark[0]) && !PREPOSITION.test(word) && !isWeekday(word, locale);
  return mayBeLabel ? undefined : [year, lastMonth, Number(first)];
}
