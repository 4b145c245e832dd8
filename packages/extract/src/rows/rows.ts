import type { FieldValue, Source } from "@crawl/html";
import { type Row, readCards } from "./cards.ts";
import { type List, listsOf, mainListOf } from "./lists.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { recordsOf } from "./records.ts";
import { readTables } from "./table-rows.ts";

export function readList(page: Outline, list: List): Row[] {
  return list.tables ? readTables(page, list.tables) : readCards(page, recordsOf(page, list));
}

/**
 * An item for each of a page's main repeated records, or `[]` if it has none. A table's keys are its headers. Cards have
 * `title`, `link`, `image`, `price` and `date`, and their other values under keys that their markup suggests.
 *
 * ```ts
 * extractRows({ url, body }); // [{ title: "Kettle", link: "https://shop.example/p/1", image: null, price: 12.5, … }]
 * ```
 */
export function extractRows(source: Source): Record<string, FieldValue>[] {
  const page = outlineOf(source);
  const list = mainListOf(listsOf(page));
  return list ? readList(page, list) : [];
}
