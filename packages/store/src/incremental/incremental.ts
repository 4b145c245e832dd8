import type { Context, Hooks, Plugin, Result } from "@crawl/core";
import type { Evidence } from "../checks/evidence.ts";
import { verdictHooks } from "../checks/verdict.ts";
import { Feed } from "./feed.ts";
import { lossOf, Meetings } from "./meetings.ts";
import { Memories } from "./memory.ts";
import { type IncrementalOptions, type Settings, settingsOf } from "./options.ts";
import { Pages } from "./pages.ts";
import { Round } from "./round.ts";
import { finishRows, prepareRows } from "./rows/rows.ts";
import { evidenceOf, snapshotOf } from "./table.ts";
import { fetchIfChanged, POSTPONED, type Run } from "./watcher.ts";

declare module "@crawl/core" {
  interface Events<Item> {
    /** An output that mirrors the site lacks this page's items; with no `url`, every page's. */
    lost: { url?: string };
  }
  interface Provides {
    /** Tables to write beside the items, by the name of their output, in any of the formats. */
    tables?: Record<string, () => Iterable<unknown> | AsyncIterable<unknown> | undefined>;
  }
}

/**
 * Emits only what is new, changed or gone since the last crawl in the same state folder, and spares the requests that
 * lastmods and validators make needless.
 *
 * ```ts
 * engine.use(store("state/shop", { resumeAfterLimit: false })).use(incremental({ key: "sku" }));
 * ```
 */
export function incremental<Item = unknown>(options: IncrementalOptions = {}): Plugin<Item> {
  const settings = settingsOf(options);
  const { snapshot } = options;
  // A state folder has one run at a time, so this is never another run's.
  let published: Run | undefined;
  return {
    name: "incremental",
    needs: ["store"],
    withhold: settings.key.length > 0 || (settings.checks !== undefined && !settings.checks.accept),
    copyItems: settings.checks !== undefined && !settings.checks.accept,
    provides: snapshot === undefined ? undefined : { tables: { [snapshot]: () => published && snapshotOf(published) } },
    async setup(context) {
      published = undefined;
      return (await hooksOf(context, settings, (run) => (published = run))) as Hooks<Item>;
    },
  };
}

async function hooksOf(context: Context, settings: Settings, onPublished: (run: Run) => unknown): Promise<Hooks> {
  const memories = new Memories(context);
  const meetings = new Meetings(context);
  const feed = new Feed(context);
  // These two are known from the `start` event on, which comes before any page.
  let run: Run;
  let pages: Pages | undefined;
  let isJudged = false;
  async function evidence(result: Result): Promise<Evidence> {
    if (run.key.length > 0) await finishRows(run, feed, result);
    isJudged = true;
    return evidenceOf(run, feed);
  }
  const verdict = await verdictHooks(context, settings.checks ?? { accept: true }, evidence);
  return {
    async beforeCrawl() {
      await Promise.all([memories.load(), run.round.load(), feed.load()]);
      await prepareRows(run);
    },
    fetch: (request, next) => (request.auxiliary ? next(request) : fetchIfChanged(run, request, next)),
    extract: (page, harvest) => pages?.extract(page, harvest),
    async idle() {
      // Another plugin has found more to fetch.
      if (context.stats.queued > 0) return undefined;
      return (await pages?.nextGone()) ?? (await run.round.end());
    },
    async judge(result) {
      const { failure, stats } = (await verdict.judge(result, context)) ?? {};
      return { failure, stats: { ...stats, changes: feed.counts.changes } };
    },
    conclude: () => feed.staged(),
    async afterCrawl(result) {
      verdict.afterCrawl(result, context);
      if (isJudged && !result.failure) onPublished(run);
      if (!result.atLimit) return;
      await run.round.suspend();
      if (!result.failure) context.logger.info("The next run begins with the pages that this one did not reach.");
    },
    dispose: () => pages?.dispose(),
    on: {
      start({ seeds }) {
        run = { ...settings, context, memories, meetings, seeds, round: new Round(context, seeds) };
        pages = new Pages(run, feed);
        verdict.onStart(seeds);
      },
      lost: ({ url }) => memories.lose(url),
      page: ({ page }) => pages?.remember(page),
      requeue: (event) => meetings.requeue(event),
      source: (event) => meetings.source(event),
      gap: ({ url }) => meetings.unlisted(`${url} could not be read`),
      skip: (event) => event.satisfied || ["duplicate", POSTPONED].includes(event.reason) || meetings.skip(event),
      fail(failure) {
        if (failure.request.auxiliary) return;
        const loss = lossOf(failure);
        meetings.fail(failure.request, loss);
        run.round.noteFailure(failure.request, loss);
      },
    },
  };
}
