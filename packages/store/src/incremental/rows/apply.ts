import type { Fields } from "../../record.ts";
import type { Feed } from "../feed.ts";
import { resolverOf } from "../resolve.ts";
import type { Run } from "../run.ts";
import { commitRegularly } from "./commits.ts";
import type { Coverage } from "./coverage.ts";
import { decide } from "./decide.ts";
import { isKeyless } from "./keys.ts";
import { itemsByPage, REPEATS, ROW, type Row } from "./row.ts";
import { deleteUpdates, revisitRow, updatedRows } from "./updates.ts";

/** What is left for later runs, or worth a warning. */
interface Leftovers {
  /** How many rows are on no known page, but are not reported gone yet. */
  missing: number;
  /** How many keys are shared by items that differ; and one of them, with its pages. */
  clashes: number;
  clash?: { rowId: string; urls: unknown[] };
  /** The limit on items had no room for all the changes. */
  isCut: boolean;
}

const copiesOf = (row: Row | undefined): Fields[] => [...itemsByPage(row).values()].flat();
const repeatsIn = (row: Row | undefined): number => Math.max(0, copiesOf(row).length - 1);

/**
 * Applies the pages' updates to the rows, and stages the changes in the `feed`, if there is one. Each commit has whole
 * rows, so a kill loses and repeats no change.
 */
export async function applyUpdates(run: Run, coverage: Coverage, feed: Feed | undefined): Promise<Leftovers> {
  const { context } = run;
  const { lasting, capacity } = context;
  const resolve = resolverOf(context);
  const left: Leftovers = { missing: 0, clashes: 0, isCut: false };
  const changes: Fields[] = [];
  let repeats = (await lasting.get<number>(REPEATS)) ?? 0;
  const commit = (): Promise<void> => {
    feed?.stage(changes.splice(0));
    lasting.set(REPEATS, repeats);
    return context.commit();
  };
  const wrote = commitRegularly(commit);
  await context.commit();
  for await (const [rowId, updates] of updatedRows(context)) {
    if (resolve) for (const update of updates.values()) update.items = await Promise.all(update.items.map(resolve));
    const stored = await lasting.get<Row>(ROW + rowId);
    const {
      row,
      changes: own,
      isMissing = false,
      isClash = false,
    } = await decide([rowId, updates], stored, run, coverage);
    if (feed && own.length > 0) {
      const given = feed.size + changes.length;
      left.isCut = given > 0 && given + own.length > capacity.items;
      if (left.isCut) break;
      for (const item of own) {
        changes.push(item);
        if (item.change === "gone" && !item.movedTo) feed.noteGone(1, item.url);
      }
    }
    if (row.items.length > 0) lasting.set(ROW + rowId, row);
    else lasting.delete(ROW + rowId);
    if (!isKeyless(rowId)) repeats += repeatsIn(row) - repeatsIn(stored);
    deleteUpdates(context, rowId, updates.keys());
    if (isMissing || isClash) revisitRow(context, rowId);
    left.missing += Number(isMissing);
    left.clashes += Number(isClash);
    if (isClash) left.clash ??= { rowId, urls: [...new Set(copiesOf(row).map(({ url }) => url))].slice(0, 2) };
    await wrote(1);
  }
  await commit();
  return left;
}
