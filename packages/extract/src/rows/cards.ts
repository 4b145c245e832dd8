import { type FieldValue, linkResolver } from "@crawl/html";
import { datesOf, statedDate } from "./dates.ts";
import { imageAddresses, pictureOf } from "./images.ts";
import { partNamer, uniqueKeys } from "./keys.ts";
import type { Box, Outline } from "./outline.ts";
import { type Part, partsOf } from "./parts.ts";
import { pricesIn } from "./prices.ts";
import type { Run } from "./runs.ts";
import { linkOf, titlesOf } from "./titles.ts";

export type Row = Record<string, FieldValue>;

const USUAL_KEYS = ["title", "link", "image", "price", "regularPrice", "date"];
/** Past this, values share the column `other`, so that records with nothing in common cannot make a huge table. */
const MAX_COLUMNS = 60;

/** Values of one name are one value if they are lines of one element or a list, such as tags. */
function areOneValue(earlier: Box, later: Box): boolean {
  const itemOf = (box: Box) => (box.parent?.tag === "li" && box.parent.size === box.size ? box.parent : box);
  const [a, b] = [itemOf(earlier), itemOf(later)];
  return a === b || (a.parent === b.parent && a.tag === b.tag && a.classes === b.classes && /^(?:a|li|p)$/.test(a.tag));
}

/** Sorts the records' parts into columns, by the names that their markup gives them. */
function columnsOf(records: Run[], parts: Part[][]): [key: string, parts: (Part | undefined)[]][] {
  const nameOf = partNamer();
  const columns = new Map<string, (Part | undefined)[]>();
  for (const [row, { head }] of records.entries()) {
    const unique = uniqueKeys(USUAL_KEYS);
    const latest = new Map<string, Part>();
    for (const part of parts[row] as Part[]) {
      const written = nameOf(part, head);
      const name = USUAL_KEYS.includes(written) ? `${written}Text` : written;
      let earlier = latest.get(name);
      if (!earlier || !(written !== "text" || areOneValue(earlier.box, part.box))) {
        const wanted = unique(name);
        const key = columns.has(wanted) || columns.size < MAX_COLUMNS ? wanted : "other";
        const column = columns.get(key) ?? new Array(records.length).fill(undefined);
        columns.set(key, column);
        earlier = column[row];
        column[row] ??= part;
        latest.set(name, column[row]);
      }
      if (earlier && earlier.text !== part.text)
        earlier.text += /^(?:a|li)$/.test(part.box.tag) ? `, ${part.text}` : `\n${part.text}`;
    }
  }
  return [...columns];
}

/** Reads records that have no headers. Each gets the usual keys, and then its other values. */
export function readCards(page: Outline, records: Run[]): Row[] {
  const language = page.boxes[0]?.element.attribs.lang;
  const resolve = linkResolver(page.source);
  const titles = titlesOf(page, records);
  const contents = records.map((record, row) => partsOf(page, record, titles[row]));
  // With no markup for a title, a record's first value that has no label is its title.
  const firsts = contents.map(({ parts }) =>
    titles.some(Boolean) || parts[0]?.label ? undefined : parts.shift()?.text,
  );
  const columns = columnsOf(
    records,
    contents.map(({ parts }) => parts),
  );
  const dates = datesOf(columns, language);
  // A <time> that became `date` has nothing more to say.
  const others = columns.filter(
    ([, parts]) =>
      !parts.every(
        (part, row) =>
          !part ||
          (dates[row] &&
            statedDate(part) &&
            parts === columns.find(([, all]) => all[row] && statedDate(all[row]))?.[1]),
      ),
  );
  const pictures = records.map((record) => pictureOf(page, record));
  const addresses = pictures.some(Boolean) ? imageAddresses(page) : undefined;
  const hasPrices = contents.some(({ prices }) => prices.length > 0);
  return records.map((record, row) => {
    const [title, picture] = [titles[row], pictures[row]];
    const link = linkOf(page, record, title, picture);
    const { price, regularPrice } = pricesIn(contents[row]?.prices ?? [], language);
    return {
      title:
        (title ? page.textOf(title).replace(/\s+/g, " ") : firsts[row]) || picture?.element.attribs.alt?.trim() || null,
      link: link === undefined ? null : (resolve(link)?.href ?? link),
      image: (picture && addresses?.get(picture.element)) ?? null,
      price,
      ...(hasPrices && { regularPrice }),
      date: dates[row] ?? null,
      // A copy, since a slice of the page would keep all of it in memory.
      ...Object.fromEntries(others.map(([key, parts]) => [key, parts[row] ? structuredClone(parts[row].text) : null])),
    };
  });
}
