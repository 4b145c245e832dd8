import type { Result } from "../contract/result.ts";
import type { Parts } from "./parts.ts";
import { isWorthPublishing, resultOf } from "./result.ts";

const ITEMS_A_WRITE = 1000;

/** A run's last steps. All come before the state is cleared, so after a kill or an error the next run takes them again. */
export async function finish<Item>(parts: Parts<Item>): Promise<Result> {
  const { bus, committer, control, frontier, outputs } = parts;
  control.abortRequests();
  const { ending } = control;
  let result: Result = frontier.over
    ? { completed: true, paused: false, reason: "already-finished", stats: control.counters.snapshot() }
    : resultOf(ending, control.counters.snapshot(), bus.skipReasons);
  if (!control.hasThrown && isWorthPublishing(result) && !result.paused && !frontier.over) {
    const wasWritten = await conclude(parts, result);
    result = resultOf(wasWritten ? ending : control.ending, control.counters.snapshot(), bus.skipReasons);
  }
  if (!control.hasThrown && isWorthPublishing(result)) await outputs.publish(result);
  if (!control.hasThrown) await bus.afterCrawl(result);
  if (!control.hasThrown && !frontier.over) await committer.commit();
  if (!control.hasThrown) bus.emit("close", result);
  return result;
}

/** Writes the `conclude` hooks' items after the exporters' last stored positions, where a resumed crawl discards them. */
async function conclude<Item>(parts: Parts<Item>, result: Result): Promise<boolean> {
  const { bus, control, delivery, outputs, onWriteError } = parts;
  async function write(found: Item[]): Promise<void> {
    const { items, dropped } = await delivery.refine(found);
    control.counters.addForNow("items", items.length);
    control.counters.addForNow("dropped", dropped);
    for (const item of items) bus.emit("item", { item });
    if (items.length > 0) await outputs.write(items);
  }
  try {
    const found: Item[] = [];
    for await (const item of bus.conclude(result)) if (found.push(item) === ITEMS_A_WRITE) await write(found.splice(0));
    await write(found);
    return true;
  } catch (error) {
    onWriteError(error);
    return false;
  }
}
