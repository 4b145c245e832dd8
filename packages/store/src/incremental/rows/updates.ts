import type { Context, Request } from "@crawl/core";
import type { Fields } from "../../record.ts";
import type { Memory } from "../memory.ts";
import type { Settings } from "../options.ts";
import { rowIdOf } from "./keys.ts";

// While a crawl runs, a page only stores updates: "this page now has these items for this row". The store sorts them
// by row, so at the end each row is decided once, with all that is known of it, and in little memory.

/** In the lasting storage, before `ROW-ID tab PAGE-ID`. An update with no page only asks that its row be looked at again. */
export const UPDATE = "touch ";

export interface RowUpdate {
  rowId: string;
  /** None, if the page no longer has the row. */
  items: Fields[];
  /** The page has moved for good, to this address. */
  movedTo?: string;
  /** A run of format 1 or 2 gave this page's items, and stored only their hash. They were the `same` as these, or `other`. */
  wasGiven?: "same" | "other";
}

export function byRow(items: readonly Fields[], settings: Settings): Map<string, Fields[]> {
  const rows = new Map<string, Fields[]>();
  for (const item of items) {
    const rowId = rowIdOf(item, settings);
    if (!rows.get(rowId)?.push(item)) rows.set(rowId, [item]);
  }
  return rows;
}

/** An update for each row that differs between a page's earlier items and its present ones. */
export function updatesOf(
  earlier: readonly Fields[],
  present: readonly Fields[],
  settings: Settings,
  extra: Pick<RowUpdate, "movedTo" | "wasGiven"> = {},
): RowUpdate[] {
  const [before, now] = [byRow(earlier, settings), byRow(present, settings)];
  const updates: RowUpdate[] = [];
  for (const [rowId, items] of now) {
    const had = before.get(rowId);
    if (!had || JSON.stringify(had) !== JSON.stringify(items)) updates.push({ rowId, items, ...extra });
  }
  for (const rowId of before.keys()) if (!now.has(rowId)) updates.push({ rowId, items: [], ...extra });
  return updates;
}

export function writeUpdates(
  { lasting }: Context,
  { id }: Memory,
  updates: readonly RowUpdate[],
  during?: Request,
): void {
  for (const { rowId, ...update } of updates) lasting.set(`${UPDATE}${rowId}\t${id}`, update, during);
}

export function deleteUpdates({ lasting }: Context, rowId: string, pageIds: Iterable<string>): void {
  for (const pageId of pageIds) lasting.delete(`${UPDATE}${rowId}\t${pageId}`);
}

/** Has a row decided again, even if no page updates it. */
export const revisitRow = ({ lasting }: Context, rowId: string): void =>
  lasting.set(`${UPDATE}${rowId}\t`, { items: [] });

/** Gives each row's updates, by the id of their page. They must be committed, or they will not come sorted. */
export async function* updatedRows({
  lasting,
}: Context): AsyncGenerator<[rowId: string, byPage: Map<string, RowUpdate>]> {
  let row: [string, Map<string, RowUpdate>] | undefined;
  for await (const [key, update] of lasting.entries<RowUpdate>(UPDATE)) {
    const [rowId = "", pageId = ""] = key.slice(UPDATE.length).split("\t");
    if (row && row[0] !== rowId) yield row;
    if (row?.[0] !== rowId) row = [rowId, new Map()];
    row[1].set(pageId, update);
  }
  if (row) yield row;
}
