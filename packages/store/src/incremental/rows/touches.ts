import type { Context, Request } from "@crawl/core";
import type { Fields } from "../../record.ts";
import type { Memory } from "../memory.ts";
import type { Settings } from "../options.ts";
import { rowIdOf } from "./keys.ts";

// While a crawl runs, pages only leave notes, called touches: "this page now has these items for this row". They are
// sorted by row on disk, so at the end each row is decided once, with all that is known of it, and in little memory.

/** In the lasting storage, before `ROW-ID tab PAGE-ID`. A touch with no page only asks that its row be looked at again. */
export const TOUCH = "touch ";

export interface Touch {
  rowId: string;
  /** None, if the page no longer has the row. */
  items: Fields[];
  /** The page has moved for good, to this address. */
  movedTo?: string;
  /** Earlier runs gave this page's items without keeping its rows. They were the `same` as these, or `other`. */
  wasGiven?: "same" | "other";
}

function byRow(items: readonly Fields[], settings: Settings): Map<string, Fields[]> {
  const rows = new Map<string, Fields[]>();
  for (const item of items) {
    const rowId = rowIdOf(item, settings);
    if (!rows.get(rowId)?.push(item)) rows.set(rowId, [item]);
  }
  return rows;
}

/** A touch for each row that differs between a page's earlier items and its present ones. */
export function touchesOf(
  earlier: readonly Fields[],
  present: readonly Fields[],
  settings: Settings,
  extra: Pick<Touch, "movedTo" | "wasGiven"> = {},
): Touch[] {
  const [before, now] = [byRow(earlier, settings), byRow(present, settings)];
  const touches: Touch[] = [];
  for (const [rowId, items] of now) {
    const had = before.get(rowId);
    if (!had || JSON.stringify(had) !== JSON.stringify(items)) touches.push({ rowId, items, ...extra });
  }
  for (const rowId of before.keys()) if (!now.has(rowId)) touches.push({ rowId, items: [], ...extra });
  return touches;
}

export function writeTouches({ lasting }: Context, { id }: Memory, touches: readonly Touch[], during?: Request): void {
  for (const { rowId, ...touch } of touches) lasting.set(`${TOUCH}${rowId}\t${id}`, touch, during);
}

/** Has a row looked at again in the next run. */
export const touchAgain = ({ lasting }: Context, rowId: string): void =>
  lasting.set(`${TOUCH}${rowId}\t`, { items: [] });

/** Gives each touched row's touches, by the id of their page. They must be committed, or they will not come sorted. */
export async function* touchedRows({ lasting }: Context): AsyncGenerator<[rowId: string, byPage: Map<string, Touch>]> {
  let row: [string, Map<string, Touch>] | undefined;
  for await (const [key, touch] of lasting.entries<Touch>(TOUCH)) {
    const [rowId = "", pageId = ""] = key.slice(TOUCH.length).split("\t");
    if (row && row[0] !== rowId) yield row;
    if (row?.[0] !== rowId) row = [rowId, new Map()];
    row[1].set(pageId, touch);
  }
  if (row) yield row;
}
