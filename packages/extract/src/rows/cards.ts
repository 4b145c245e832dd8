import { type FieldValue, linkResolver } from "@crawl/html";
import { columnsOf, withBareLabels } from "./columns.ts";
import { datesOf, statedDate } from "./dates.ts";
import { imageAddresses, pictureOf } from "./images.ts";
import { type Box, copyOf, findIn, type Outline } from "./outline.ts";
import { partsOf } from "./parts.ts";
import { pricesIn } from "./prices.ts";
import type { Run } from "./runs.ts";
import { linkOf, titlesOf } from "./titles.ts";

export type Row = Record<string, FieldValue>;

/** A title's text. If the page has cut it short, its link may have all of it. */
function titleText(page: Outline, title: Box): string {
  const text = page.textOf(title).replace(/\s+/g, " ");
  const start = text.replace(/ ?(?:\.\.\.|…)$/, "");
  const wholeOf = ({ element }: Box) => element.attribs.title?.replace(/\s+/g, " ").trim();
  const holder = start === text ? undefined : findIn(page, title, (box) => wholeOf(box)?.startsWith(start) ?? false);
  return (holder && wholeOf(holder)) ?? text;
}

/** Reads records that have no headers. Each gets the usual keys, and then its other values. */
export function readCards(page: Outline, records: Run[]): Row[] {
  const language = page.boxes[0]?.element.attribs.lang;
  const resolve = linkResolver(page.source);
  const titles = titlesOf(page, records);
  const contents = records.map((record, row) => partsOf(page, record, titles[row]));
  const labelled = withBareLabels(contents.map(({ parts }) => parts));
  const hasTitles = titles.some(Boolean);
  const titleTexts = labelled.map((parts, row) => {
    const title = titles[row];
    if (title) return titleText(page, title);
    // With no markup for a title, a record's first value that has no label is its title.
    return hasTitles || parts[0]?.label ? undefined : parts.shift()?.text;
  });
  // Some themes write the title twice, and show one or the other.
  const values = labelled.map((parts, row) => parts.filter(({ text, label }) => label || text !== titleTexts[row]));
  const columns = columnsOf(records, values);
  const dates = datesOf(columns, language);
  // A <time> that became `date` has nothing more to say.
  const stating = columns.find(([, parts]) => parts.some((part) => part && statedDate(part)));
  const isAllDates = stating?.[1].every((part, row) => !part || (dates[row] && statedDate(part)));
  const others = columns.filter((column) => column !== stating || !isAllDates);
  const pictures = records.map((record) => pictureOf(page, record));
  const addresses = pictures.some(Boolean) ? imageAddresses(page) : undefined;
  return records.map((record, row) => {
    const [title, picture] = [titles[row], pictures[row]];
    const link = linkOf(page, record, title, picture);
    const { price, regularPrice } = pricesIn(contents[row]?.prices ?? [], language);
    return {
      title: copyOf(titleTexts[row] || picture?.element.attribs.alt?.trim() || "") || null,
      link: link === undefined ? null : (resolve(link)?.href ?? link),
      image: (picture && addresses?.get(picture.element)) ?? null,
      price,
      regularPrice,
      date: dates[row] ?? null,
      ...Object.fromEntries(others.map(([key, parts]) => [key, parts[row] ? copyOf(parts[row].text) : null])),
    };
  });
}
