import type { Fields } from "../../record.ts";
import type { Change } from "../changes.ts";
import type { Run } from "../run.ts";
import type { Coverage } from "./coverage.ts";
import { comparedText, isKeyless } from "./keys.ts";
import { choose, differences, itemsByPage, type Row, rowOf, surplus } from "./row.ts";
import type { RowUpdate } from "./updates.ts";

/** What becomes of a row that a page has updated. */
export interface Decision {
  row: Row;
  changes: Fields[];
  /** It is on no known page, but may be on one that was not read. So it stays for now. */
  isMissing?: boolean;
  /** Items that differ share its key. */
  isClash?: boolean;
}

/** A stored row with its updates laid over it. */
interface Merged extends Pick<RowUpdate, "movedTo" | "wasGiven"> {
  pages: Map<string, Fields[]>;
  /** The items that the updates brought. */
  fresh: Fields[];
}

const marked = (items: Fields[], change: Change, extra?: Fields): Fields[] =>
  items.map((item) => ({ ...item, change, ...extra }));

function merge(stored: Row | undefined, updates: Map<string, RowUpdate>): Merged {
  const merged: Merged = { pages: itemsByPage(stored), fresh: [], movedTo: stored?.movedTo };
  for (const [pageId, { items, movedTo, wasGiven }] of updates) {
    if (items.length > 0) merged.pages.set(pageId, items);
    else merged.pages.delete(pageId);
    for (const item of items) merged.fresh.push(item);
    merged.movedTo = movedTo ?? merged.movedTo;
    if (merged.wasGiven !== "same") merged.wasGiven = wasGiven ?? merged.wasGiven;
  }
  return merged;
}

/** Compares what earlier runs gave for a row with what the pages have now. `updates` are by the id of their page. */
export async function decide(
  [rowId, updates]: [string, Map<string, RowUpdate>],
  stored: Row | undefined,
  run: Run,
  coverage: Coverage,
): Promise<Decision> {
  const before = stored?.items ?? [];
  const { pages, fresh, movedTo, wasGiven } = merge(stored, updates);
  const found = [...pages.values()].flat();

  if (isKeyless(rowId) ? found.length < before.length : found.length === 0) {
    const missingSince = stored?.missingSince ?? run.pass.runBegan;
    if (before.length > 0 && missingSince > coverage.goneIfMissingSince)
      return { row: { ...rowOf(before, pages), missingSince, movedTo }, changes: [], isMissing: true };
    const changes = marked(surplus(before, found), "gone", movedTo ? { movedTo } : undefined);
    return { row: rowOf(found, pages), changes };
  }
  if (isKeyless(rowId))
    return { row: rowOf(found, pages), changes: wasGiven === "same" ? [] : marked(surplus(found, before), "new") };

  const [old] = before;
  // A page that was not read may hold an outdated copy. Then what was just read is preferred, or else what the row has.
  let preferred: Fields[] = [];
  if (found.length > 1 && (coverage.gap || (await coverage.hasUnreadPages())))
    preferred =
      fresh.length > 0 || !old ? fresh : found.filter((each) => comparedText(each, run) === comparedText(old, run));
  const { item, isClash } = choose(found, preferred, run);
  return { row: rowOf([item], pages), changes: changesOf(old, item, wasGiven, run), isClash };
}

function changesOf(old: Fields | undefined, item: Fields, wasGiven: RowUpdate["wasGiven"], run: Run): Fields[] {
  if (!old && !wasGiven) return marked([item], "new");
  // With `wasGiven`, the old values are not known.
  const before = old ? differences(old, item, run) : wasGiven === "other" ? {} : undefined;
  return before ? marked([item], "changed", { before }) : [];
}
