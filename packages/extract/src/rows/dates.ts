import { readDate } from "@crawl/html/values";
import type { Part } from "./parts.ts";

const IN_FIGURES = /(?<![\d./-])(\d\d?)([/.-])(\d\d?)\2(\d{4})(?!\d)/;
const MAY_HAVE_DATE = /(?:19|20)\d\d|\d[./]\d\d?[./]\d\d/;

/** The date that a part states for programs, if it does. */
export function statedDate({ box }: Part): string | undefined {
  const { datetime, itemprop, content } = box.element.attribs;
  return datetime ?? box.parent?.element.attribs.datetime ?? (/date/i.test(itemprop ?? "") ? content : undefined);
}

/** Reads a column of dates. One such as 04/23/2026 settles the order of day and month for the others. */
function readAll(texts: (string | undefined)[], language: string | undefined): (string | null)[] {
  const figures = texts.map((text) => IN_FIGURES.exec(text ?? ""));
  const [isDayFirst, isMonthFirst] = [1, 3].map((at) => figures.some((found) => Number(found?.[at]) > 12));
  const known = new Map<string, string | null>();
  return texts.map((written) => {
    if (!written || !MAY_HAVE_DATE.test(written)) return null;
    const text =
      isDayFirst === isMonthFirst ? written : written.replace(IN_FIGURES, isDayFirst ? "$4-$3-$1" : "$4-$1-$3");
    if (!known.has(text)) known.set(text, readDate(text, language) ?? null);
    return known.get(text) ?? null;
  });
}

/** Each record's date, from the first column that is marked as dates or else the first short one that has them. */
export function datesOf(
  columns: [key: string, parts: (Part | undefined)[]][],
  language: string | undefined,
): (string | null)[] {
  const isMarked = ([key, parts]: (typeof columns)[number]) =>
    /date|time|publish/i.test(key) || parts.some((part) => part && statedDate(part));
  for (const column of [...columns.filter(isMarked), ...columns.filter((column) => !isMarked(column))]) {
    const texts = column[1].map(
      (part) => part && (statedDate(part) ?? (part.text.length <= 100 ? part.text : part.text.slice(0, 40))),
    );
    const sampled = texts.filter(Boolean).slice(0, 12);
    const needed = isMarked(column) ? 1 : Math.min(texts.length, 12) * 0.6;
    if (sampled.length >= needed && readAll(sampled, language).filter(Boolean).length >= needed)
      return readAll(texts, language);
  }
  return [];
}
