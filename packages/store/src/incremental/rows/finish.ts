import type { Result } from "@crawl/core";
import type { Feed } from "../feed.ts";
import { gonePages } from "../gone.ts";
import { goneItem } from "../gone-items.ts";
import type { Run } from "../run.ts";
import { applyUpdates } from "./apply.ts";
import { commitRegularly } from "./commits.ts";
import { coverageOf } from "./coverage.ts";
import { updatesOf, writeUpdates } from "./updates.ts";

const SHARED_KEYS = "Keys shared by items that differ";

const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;

/** Turns what the pages noted into the run's changes, and warns of what could not be decided. */
export async function finishRows(run: Run, feed: Feed, result: Result): Promise<void> {
  const { logger, count: addTo, stats } = run.context;
  if ((await run.pass.finishedPassBegan()) !== undefined) await dropGonePages(run, feed);
  const coverage = await coverageOf(run, result);
  const { missing, clashes, clash, isCut } = await applyUpdates(run, coverage, feed);
  if (clash) {
    addTo(SHARED_KEYS, clashes - (stats.counts?.[SHARED_KEYS] ?? 0));
    const example = `${JSON.parse(clash.rowId).map(String).join(", ")} on ${clash.urls.join(" and ")}`;
    logger.warn(
      `Items that differ share ${count(clashes, "key")}, such as ${example}. One item of each is kept, the same in every run. Add another --key to tell them apart.`,
    );
  }
  if (missing > 0)
    logger.warn(`Items that were not found again (${missing}) are not reported gone, since ${coverage.gap}.`);
  if (isCut) logger.info("The limit on items leaves some changes for the next run.");
}

/** Forgets the pages that are gone, and takes their items out of the rows. */
async function dropGonePages(run: Run, feed: Feed): Promise<void> {
  const { context, memories } = run;
  const wrote = commitRegularly(context.commit);
  const pages = gonePages(run);
  try {
    for (;;) {
      const { done, value: page } = await pages.next();
      if (done) return void (page && context.logger.warn(page));
      const { pageKey, memory, movedTo } = page;
      const updates = updatesOf(await memories.itemsOf(memory), [], run, { movedTo });
      // Formats 1 and 2 stored no items, so such a page can only be reported gone as a whole.
      if (memory.id === undefined && memory.hash !== undefined) {
        if (feed.size >= context.capacity.items) continue;
        feed.stage([goneItem(page, feed)]);
      }
      writeUpdates(context, memory, updates);
      memories.forget(pageKey, memory);
      await wrote(updates.length + 1);
    }
  } finally {
    await pages.return(undefined);
  }
}
