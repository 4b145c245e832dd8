import type { Evidence } from "../checks/evidence.ts";
import { addPage, newTally } from "../checks/tally.ts";
import type { Fields } from "../record.ts";
import type { Feed } from "./feed.ts";
import { resolverOf } from "./resolve.ts";
import { ROW, type Row } from "./rows/row.ts";
import type { Run } from "./watcher.ts";

// The table is every item that the site has, as far as is known: those of pages that this run did not fetch too.

const KEYLESS = "Items with no key";

/** Sums up the table for the checks, and warns of items that have no key. */
export async function evidenceOf({ context, memories, round, key }: Run, { counts }: Feed): Promise<Evidence> {
  const table = newTally();
  const checked = { before: newTally(), now: newTally() };
  const keyless: { items: number; url?: string } = { items: 0 };
  let olderPages = 0;
  for await (const [, { url, hash, summary, previous, checkedAt }] of memories.all()) {
    olderPages += Number(!summary && hash !== undefined);
    if (!summary) continue;
    const isChecked = checkedAt >= round.runBegan;
    // A page with no items is worth a look only if it has just lost them.
    if (summary.items > 0 || (isChecked && previous?.items)) addPage(table, summary, url);
    if (summary.keyless) Object.assign(keyless, { items: keyless.items + summary.keyless, url: keyless.url ?? url });
    if (!isChecked || previous === null) continue;
    addPage(checked.before, previous ?? summary, url);
    addPage(checked.now, summary, url);
  }
  if (key.length > 0 && keyless.items > 0) {
    context.count(KEYLESS, keyless.items - (context.stats.counts?.[KEYLESS] ?? 0));
    const advice = "They are told apart by their values, so a change to one shows as gone and new.";
    context.logger.warn(`Some items (${keyless.items}) have no ${key.join(" or ")}, as on ${keyless.url}. ${advice}`);
  }
  return { table, items: table.items + olderPages, changes: { added: counts.changes.new, gone: counts.gone, checked } };
}

export async function* snapshotOf({ context, memories, key }: Run): AsyncGenerator<Fields> {
  const resolve = resolverOf(context);
  let olderPages = 0;
  for await (const [, memory] of memories.all()) {
    olderPages += Number(memory.id === undefined && memory.hash !== undefined);
    for (const item of key.length > 0 ? [] : await memories.itemsOf(memory)) yield resolve ? await resolve(item) : item;
  }
  for await (const [, row] of key.length > 0 ? context.lasting.entries<Row>(ROW) : []) yield* row.items;
  if (olderPages > 0)
    context.logger.warn(
      `The snapshot lacks some pages (${olderPages}) that have not been fetched since Crawl was upgraded.`,
    );
}
