import type { Context, Hooks, Plugin, Result } from "@crawl/core";
import type { Evidence } from "../checks/evidence.ts";
import { verdictHooks } from "../checks/verdict.ts";
import { Feed } from "./feed.ts";
import { fetchIfChanged, POSTPONED } from "./fetch.ts";
import { GoneItems } from "./gone-items.ts";
import { Memories } from "./memory.ts";
import { type IncrementalOptions, type Settings, settingsOf } from "./options.ts";
import { Pages } from "./pages.ts";
import { SitePass } from "./pass.ts";
import { finishRows } from "./rows/finish.ts";
import { prepareRows } from "./rows/rekey.ts";
import type { Run } from "./run.ts";
import { effectOf, PageStatuses } from "./statuses.ts";
import { evidenceOf, snapshotOf } from "./table.ts";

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
 * Emits only what is new, changed or gone since the last crawl in the same state folder, and uses lastmods and
 * conditional requests to fetch less.
 *
 * ```ts
 * engine.use(store("state/shop", { resumeAfterLimit: false })).use(incremental({ key: "sku" }));
 * ```
 */
export function incremental<Item = unknown>(options: IncrementalOptions = {}): Plugin<Item> {
  const settings = settingsOf(options);
  const { snapshot } = options;
  // The run whose table the snapshot shows. One variable will do, since a state folder has one run at a time.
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
  const statuses = new PageStatuses(context);
  const feed = new Feed(context);
  // These three are known from the `start` event on, which comes before any page.
  let run: Run;
  let pages: Pages | undefined;
  let gone: GoneItems | undefined;
  let isJudged = false;
  async function evidence(result: Result): Promise<Evidence> {
    if (run.key.length > 0) await finishRows(run, feed, result);
    isJudged = true;
    return evidenceOf(run, feed, result);
  }
  const verdict = await verdictHooks(context, settings.checks ?? { accept: true }, evidence);
  return {
    async beforeCrawl() {
      await Promise.all([memories.load(), run.pass.load(), feed.load()]);
      await prepareRows(run);
    },
    fetch: (request, next) => (request.auxiliary ? next(request) : fetchIfChanged(run, request, next)),
    extract: (page, harvest) => pages?.extract(page, harvest),
    async idle() {
      // Another plugin has found more to fetch.
      if (context.stats.queued > 0) return undefined;
      return (await gone?.next()) ?? (await run.pass.end());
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
      await run.pass.suspend();
      if (!result.failure) context.logger.info("The next run begins with the pages that this one did not reach.");
    },
    dispose: () => gone?.dispose(),
    on: {
      start({ seeds }) {
        run = { ...settings, context, memories, statuses, seeds, pass: new SitePass(context, seeds) };
        pages = new Pages(run, feed);
        // With a key, gone pages only update rows, and `finishRows` sees to that.
        if (run.key.length === 0) gone = new GoneItems(run, feed);
        verdict.onStart(seeds);
      },
      lost: ({ url }) => memories.lose(url),
      page: ({ page }) => pages?.remember(page),
      requeue: (event) => statuses.onRequeue(event),
      source: (event) => statuses.onSource(event),
      gap: ({ url }) => statuses.onGap(`${url} could not be read`),
      skip: (event) => event.satisfied || ["duplicate", POSTPONED].includes(event.reason) || statuses.onSkip(event),
      fail(failure) {
        if (failure.request.auxiliary) return;
        const effect = effectOf(failure);
        statuses.onFail(failure.request, effect);
        run.pass.noteFailure(failure.request, effect);
      },
    },
  };
}
