import type { Result } from "@crawl/core";
import type { Feed } from "../feed.ts";
import type { Run } from "../watcher.ts";
import { coverageOf } from "./coverage.ts";
import { ROW } from "./row.ts";
import { settleRows } from "./settle.ts";
import { TOUCH, touchesOf, writeTouches } from "./touches.ts";

/** In the lasting storage: the settings that the rows were made with. */
const KEYED_BY = "keyed-by";
const WRITES_A_COMMIT = 2000;

/** Makes the rows afresh from the remembered pages if the key is another than last time, so that this alone is no change. */
export async function prepareRows(run: Run): Promise<void> {
  const { context, memories, key, ignored } = run;
  const { lasting } = context;
  const wanted = key.length > 0 ? JSON.stringify([key, ignored.toSorted()]) : undefined;
  if ((await lasting.get<string>(KEYED_BY)) === wanted) return;
  lasting.set(KEYED_BY, "unfinished");
  let writes = 0;
  async function wrote(count: number): Promise<void> {
    writes += count;
    if (writes < WRITES_A_COMMIT) return;
    writes = 0;
    await context.commit();
  }
  for (const prefix of [TOUCH, ROW])
    for await (const [name] of lasting.entries(prefix)) {
      lasting.delete(name);
      await wrote(1);
    }
  if (wanted === undefined) return lasting.delete(KEYED_BY);
  let hasRows = false;
  for await (const [, memory] of memories.all()) {
    const touches = touchesOf([], await memories.itemsOf(memory), run);
    writeTouches(context, memory, touches);
    hasRows ||= touches.length > 0;
    await wrote(touches.length);
  }
  if (hasRows) await settleRows(run, { goneIfMissingSince: -1, doubt: undefined }, undefined);
  lasting.set(KEYED_BY, wanted);
}

const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;

/** Turns what the pages noted into the run's changes, and warns of what could not be decided. */
export async function finishRows(run: Run, feed: Feed, result: Result): Promise<void> {
  const { logger, count: addTo, stats } = run.context;
  const coverage = await coverageOf(run, result);
  const { missing, clashes, clash, isCut } = await settleRows(run, coverage, feed);
  const label = "Keys shared by items that differ";
  if (clash) {
    addTo(label, clashes - (stats.counts?.[label] ?? 0));
    const example = `${JSON.parse(clash.rowId).map(String).join(", ")} on ${clash.urls.join(" and ")}`;
    logger.warn(
      `Items that differ share ${count(clashes, "key")}, such as ${example}. One item of each is kept, the same in every run. Add another --key to tell them apart.`,
    );
  }
  if (missing > 0)
    logger.warn(`Items that were not found again (${missing}) are not reported gone, since ${coverage.doubt}.`);
  if (isCut) logger.info("The limit on items leaves some changes for the next run.");
}
