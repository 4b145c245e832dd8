import type { Result } from "@crawl/core";
import type { Evidence } from "../checks/evidence.ts";
import { addPage, newTally } from "../checks/tally.ts";
import type { Fields } from "../record.ts";
import type { Feed } from "./feed.ts";
import { resolverOf } from "./resolve.ts";
import { REPEATS, ROW, type Row } from "./rows/row.ts";
import type { Run } from "./run.ts";
import { UNREAD, type Unread } from "./statuses.ts";

// The table is every item that the site has, as far as is known: those of pages that this run did not fetch too.

const KEYLESS = "Items with no key";

/** Sums up the table for the checks, and warns of items that have no key. */
export async function evidenceOf(run: Run, { counts }: Feed, { completed }: Result): Promise<Evidence> {
  const { context, memories, statuses, pass, recipe } = run;
  const table = newTally();
  const checked = { before: newTally(), now: newTally() };
  const keyless: { items: number; url?: string } = { items: 0 };
  const reached: { items: number; obstacle?: string } = { items: 0 };
  let items = -((await context.lasting.get<number>(REPEATS)) ?? 0);
  for await (const [pageKey, memory] of memories.all()) {
    const { url, hash, summary, previous, doubtedAt = 0 } = memory;
    // Formats 1 and 2 stored no count, so such a page is taken for one item.
    const size = summary?.items ?? Number(hash !== undefined);
    const isChecked = memory.checkedAt >= pass.runBegan;
    items += size;
    if (isChecked || (await statuses.get(pageKey)) === "seen") reached.items += size;
    else reached.obstacle ??= await redirectOf(run, pageKey);
    if (doubtedAt >= pass.runBegan) reached.obstacle ??= `${url} has lost its links or most of its values`;
    if (summary?.keyless) Object.assign(keyless, { items: keyless.items + summary.keyless, url: keyless.url ?? url });
    // A page that has not been read since the job changed may have other fields.
    if (!summary || memory.recipe !== recipe) continue;
    // A page with no items is worth a look only if it has just lost them.
    if (size > 0 || (isChecked && previous?.items)) addPage(table, summary, url);
    if (!isChecked || previous === null) continue;
    addPage(checked.before, previous ?? summary, url);
    addPage(checked.now, summary, url);
  }
  warnOfKeyless(run, keyless);
  const changes = { added: counts.changes.new, gone: counts.gone, checked, reached: completed ? reached : undefined };
  return { table, items, changes };
}

async function redirectOf({ context }: Run, pageKey: string): Promise<string | undefined> {
  const unread = await context.storage.get<Unread>(UNREAD + pageKey);
  return unread?.redirectsTo && `${unread.url} redirects to ${unread.redirectsTo}`;
}

function warnOfKeyless({ context, key }: Run, { items, url }: { items: number; url?: string }): void {
  if (key.length === 0 || items === 0) return;
  context.count(KEYLESS, items - (context.stats.counts?.[KEYLESS] ?? 0));
  const advice = "They are told apart by their values, so a change to one shows as gone and new.";
  context.logger.warn(`Some items (${items}) have no ${key.join(" or ")}, as on ${url}. ${advice}`);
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
