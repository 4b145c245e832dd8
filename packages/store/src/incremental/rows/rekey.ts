import type { Memory } from "../memory.ts";
import type { Run } from "../run.ts";
import { applyUpdates } from "./apply.ts";
import { commitRegularly } from "./commits.ts";
import { isKeyless } from "./keys.ts";
import { choose, REPEATS, ROW, type Row } from "./row.ts";
import { byRow, revisitRow, UPDATE, updatesOf, writeUpdates } from "./updates.ts";

// A row's id depends on the key and on the ignored fields. When those change, the rows are made again before the crawl.

/** In the lasting storage: the key and the ignored fields that the rows were made with, or one of the next two. */
const KEYED_BY = "keyed-by";
/** The first rows are being made. After a kill they are thrown away. */
const BUILDING = "unfinished";
/** Existing rows are being given new ids. After a kill that is repeated. */
const REGROUPING = "regrouping";

type Wrote = ReturnType<typeof commitRegularly>;

/** Brings the rows in line with this run's key. That alone is no change, and no change that was still to be given is lost. */
export async function prepareRows(run: Run): Promise<void> {
  const { context, key, ignored } = run;
  const { lasting } = context;
  const wanted = key.length > 0 ? JSON.stringify([key, ignored.toSorted()]) : undefined;
  const stored = await lasting.get<string>(KEYED_BY);
  if (stored === wanted) return;
  const keepsRows = wanted !== undefined && stored !== undefined && stored !== BUILDING;
  lasting.set(KEYED_BY, keepsRows ? REGROUPING : BUILDING);
  lasting.delete(REPEATS);
  const wrote = commitRegularly(context.commit);
  for (const prefix of keepsRows ? [UPDATE] : [UPDATE, ROW])
    for await (const [name] of lasting.entries(prefix)) {
      lasting.delete(name);
      await wrote(1);
    }
  if (wanted === undefined) return lasting.delete(KEYED_BY);
  await (keepsRows ? regroupRows(run, wrote) : buildRows(run, wrote));
  lasting.set(KEYED_BY, wanted);
}

/** Makes the first rows, of the items that runs with no key have given. */
async function buildRows(run: Run, wrote: Wrote): Promise<void> {
  const { context, memories } = run;
  const cutByLimit: Memory[] = [];
  let hasRows = false;
  for await (const [, memory] of memories.all()) {
    const updates = updatesOf([], (await memories.itemsOf(memory)).slice(0, memory.given), run);
    writeUpdates(context, memory, updates);
    hasRows ||= updates.length > 0;
    if (memory.given !== undefined) cutByLimit.push(memory);
    await wrote(updates.length);
  }
  const coverage = { goneIfMissingSince: -1, gap: undefined, hasUnreadPages: async () => false };
  if (hasRows) await applyUpdates(run, coverage, undefined);
  for (const memory of cutByLimit) writeUpdates(context, memory, updatesOf([], await memories.itemsOf(memory), run));
}

/** Moves what the rows have given to its new ids. The end of the run then compares every row with the pages. */
async function regroupRows(run: Run, wrote: Wrote): Promise<void> {
  const { context, memories } = run;
  const { lasting } = context;
  const itemsAt = async (name: string): Promise<Row["items"]> => (await lasting.get<Row>(name))?.items ?? [];
  for await (const [name] of lasting.entries(ROW)) {
    const rows = new Map<string, Row>();
    for (const [rowId, moved] of byRow(await itemsAt(name), run)) {
      const all = ROW + rowId === name ? moved : [...(await itemsAt(ROW + rowId)), ...moved];
      rows.set(rowId, { items: isKeyless(rowId) ? all : [choose(all, [], run).item], pages: {} });
    }
    // With no `await` between them, these writes land in one commit.
    lasting.delete(name);
    for (const [rowId, row] of rows) {
      lasting.set(ROW + rowId, row);
      revisitRow(context, rowId);
    }
    await wrote(rows.size);
  }
  for await (const [, memory] of memories.all()) {
    const updates = updatesOf([], await memories.itemsOf(memory), run);
    writeUpdates(context, memory, updates);
    await wrote(updates.length);
  }
}
