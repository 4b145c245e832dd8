import { setImmediate as nextTurn } from "node:timers/promises";
import type { Target } from "../contract/request.ts";
import { crawlError, messageOf } from "../errors.ts";
import { withoutCredentials } from "../url.ts";
import { Wakeup } from "../wakeup.ts";
import { Batch } from "./admission.ts";
import type { Parts } from "./parts.ts";
import { resolve } from "./requests.ts";
import { seedOf } from "./seeds.ts";

/** No more start URLs are read while this many requests are queued. */
const QUEUE_AHEAD = 10_000;
const CHECK_ROOM_MS = 25;
const SEEDS_A_TURN = 500;

type Source = Iterable<Target> | AsyncIterable<Target>;

/**
 * Reads start URLs into the frontier as the crawl makes room for them. It never rejects: an error ends the run. When
 * the run ends, it waits for the source to close, except if the source is waiting for its next URL, which may never
 * come.
 */
export function feed<Item>(parts: Parts<Item>, targets: Source): Promise<void> {
  const source = { isAwaited: true };
  return new Promise((resolve) => {
    parts.control.onEnd(() => source.isAwaited && resolve());
    readAll(parts, targets, source).then(resolve);
  });
}

async function readAll<Item>(parts: Parts<Item>, targets: Source, source: { isAwaited: boolean }): Promise<void> {
  const { bus, control, frontier, resumed } = parts;
  const batch = new Batch(parts, undefined, "streamed seeds");
  const room = new Wakeup();
  control.onEnd(() => room.wake());
  let read = 0;
  try {
    for await (const target of targets) {
      source.isAwaited = false;
      const { init, event } = seedOf(target);
      const href = resolve(init.url);
      if (typeof href === "string") bus.emit("seed", { ...event, url: href });
      else control.logger.warn(`The start URL "${withoutCredentials(init.url)}" is not an absolute http or https URL.`);
      batch.add({ handler: bus.startHandler, seed: true, ...init });
      await batch.flush(resumed);
      control.wakeup.wake();
      // An iterable that never waits would otherwise keep the network and the signals from being served.
      if (++read % SEEDS_A_TURN === 0) await nextTurn();
      while (!frontier.sharedId && frontier.size >= QUEUE_AHEAD && !control.ending) await room.wait(CHECK_ROOM_MS);
      if (control.ending) break;
      source.isAwaited = true;
    }
  } catch (error) {
    control.fail(crawlError("CRAWL_START_URLS", `Reading the start URLs failed: ${messageOf(error)}`, error));
  }
}
