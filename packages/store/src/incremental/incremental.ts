import type { Context, Hooks, Plugin } from "@crawl/core";
import { digest } from "./changes.ts";
import { goneBatches } from "./gone.ts";
import { lossOf, Meetings } from "./meetings.ts";
import { Memories } from "./memory.ts";
import { Round } from "./round.ts";
import { POSTPONED, Watcher } from "./watcher.ts";

export interface IncrementalOptions {
  /** A page that the server has not been asked about for this long is asked about, whatever its lastmod. Default: 7 days. */
  maxAgeMs?: number;
  /** Stands for how items and links are made. When it changes, every page is fetched in full once. Default: `""`. */
  recipe?: string;
  /** Keys of an item that tell how its page was found, not what it says. Default: depth, referrer and lastmod. */
  ignoreKeys?: readonly string[];
}

declare module "@crawl/core" {
  interface Events<Item> {
    /** An output that mirrors the site lacks this page's items; with no `url`, every page's. */
    lost: { url?: string };
  }
}

/**
 * Emits only the items of pages that are new, changed or gone since the last crawl in the same state folder, and
 * spares the requests that lastmods and validators make needless.
 *
 * ```ts
 * engine.use(store("state/shop", { resumeAfterLimit: false })).use(incremental());
 * ```
 */
export function incremental<Item = unknown>({
  maxAgeMs = 7 * 86_400_000,
  recipe = "",
  ignoreKeys = ["depth", "referrer", "lastmod"],
}: IncrementalOptions = {}): Plugin<Item> {
  return {
    name: "incremental",
    needs: ["store"],
    setup: (context) => hooksOf(context, { maxAgeMs, recipe: digest(recipe), ignoreKeys }) as Hooks<Item>,
  };
}

function hooksOf(context: Context, options: Required<IncrementalOptions>): Hooks {
  const memories = new Memories(context);
  const meetings = new Meetings(context);
  // These three are known from the `start` event on, which comes before any page.
  let seeds: string;
  let round: Round;
  let watcher: Watcher;
  let gone: ReturnType<typeof goneBatches> | undefined;
  let hasWarned = false;
  return {
    beforeCrawl: () => Promise.all([memories.load(), round.load()]),
    fetch: (request, next) => (request.auxiliary ? next(request) : watcher.fetch(request, next)),
    extract: (page, harvest) => watcher.extract(page, harvest),
    async idle() {
      // Another plugin has found more to fetch.
      if (context.stats.queued > 0) return undefined;
      gone ??= goneBatches(context, seeds);
      const { done, value } = await gone.next();
      if (!done) return value.map((url) => ({ url, change: "gone" }));
      if (value && !hasWarned) context.logger.warn(value);
      hasWarned ||= value !== undefined;
      gone = undefined;
      await round.end();
      return undefined;
    },
    async afterCrawl({ atLimit }) {
      if (!atLimit) return;
      await round.suspend();
      context.logger.info("The next run begins with the pages that this one did not reach.");
    },
    dispose: () => gone?.return(undefined),
    on: {
      start(event) {
        ({ seeds } = event);
        round = new Round(context, seeds);
        watcher = new Watcher({ context, memories, meetings, round, seeds, ...options });
      },
      lost: ({ url }) => memories.lose(url),
      page: ({ page }) => watcher.remember(page),
      requeue: (event) => meetings.requeue(event),
      source: (event) => meetings.source(event),
      gap: ({ url }) => meetings.gap(`${url} could not be read`),
      skip: (event) => event.satisfied || ["duplicate", POSTPONED].includes(event.reason) || meetings.skip(event),
      fail(failure) {
        if (failure.request.auxiliary) return;
        const loss = lossOf(failure);
        meetings.fail(failure.request, loss);
        round.noteFailure(failure.request, loss);
      },
    },
  };
}
