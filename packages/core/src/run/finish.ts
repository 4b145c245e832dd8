import type { Result, Verdict } from "../contract/result.ts";
import { noteVerdict } from "./held.ts";
import type { Parts } from "./parts.ts";
import { isWorthPublishing, resultOf } from "./result.ts";
import { releaseWithheld } from "./withheld.ts";

const ITEMS_A_WRITE = 1000;

/**
 * Judges a run, and publishes its outputs if it passes. All of this comes before the state is cleared, so after a kill
 * or an error the next run repeats it. `refused` says that a `judge` hook held the run.
 */
export async function finish<Item>(parts: Parts<Item>): Promise<{ result: Result; refused: boolean }> {
  const { bus, committer, control, frontier, outputs } = parts;
  control.abortRequests();
  const { ending } = control;
  let result: Result = frontier.over
    ? { completed: true, paused: false, reason: "already-finished", stats: control.counters.snapshot() }
    : resultOf(ending, control.counters.snapshot(), bus.skipReasons);
  let verdict: Verdict = {};
  if (!control.hasThrown && isWorthPublishing(result) && !result.paused && !frontier.over) {
    verdict = await bus.judge(result);
    const judged = { ...result, stats: { ...result.stats, ...verdict.stats } };
    const wasWritten = (verdict.failure && !verdict.salvage) || (await conclude(parts, judged));
    const stats = { ...verdict.stats, ...control.counters.snapshot() };
    result = resultOf(wasWritten ? ending : control.ending, stats, bus.skipReasons);
  }
  const { failure, reason = "held", salvage = false } = verdict;
  const refused = Boolean(failure) && !salvage;
  if (refused) await noteVerdict(frontier, result, true);
  if (failure) result = { ...result, completed: false, reason, failure };
  const mayPublish = isWorthPublishing(result) && !(result.paused && outputs.withholds);
  if (!control.hasThrown && mayPublish) await outputs.publish(result);
  if (!control.hasThrown && failure && salvage) await outputs.salvage(result);
  if (!control.hasThrown) await bus.afterCrawl(result);
  if (!control.hasThrown && !frontier.over) await committer.commit();
  if (!control.hasThrown && mayPublish && result.atLimit) await noteVerdict(frontier, result, false);
  if (!control.hasThrown) bus.emit("close", result);
  return { result, refused };
}

/**
 * Writes the withheld items and those of the `conclude` hooks, and returns whether that worked. No position is stored
 * for the latter, so a resumed crawl discards them.
 */
async function conclude<Item>(parts: Parts<Item>, result: Result): Promise<boolean> {
  const { bus, control, delivery, frontier, outputs, onWriteError } = parts;
  async function write(found: Item[]): Promise<void> {
    const { items, dropped } = await delivery.refine(found);
    control.counters.addUncommitted("items", items.length);
    control.counters.addUncommitted("dropped", dropped);
    for (const item of items) bus.emit("item", { item });
    if (items.length > 0) await outputs.write(items);
  }
  try {
    await releaseWithheld(frontier, outputs);
    const found: Item[] = [];
    for await (const item of bus.conclude(result)) if (found.push(item) === ITEMS_A_WRITE) await write(found.splice(0));
    await write(found);
    return true;
  } catch (error) {
    onWriteError(error);
    return false;
  }
}
