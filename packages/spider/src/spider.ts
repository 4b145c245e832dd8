import type { Logger, Result, Stats } from "@crawl/core";
import { checkOptions } from "./options/check-options.ts";
import type { CheckedNames } from "./options/handler-names.ts";
import type { AnyOptions, SpiderOptions } from "./options/options.ts";
import type { StartUrlSource } from "./options/start-urls.ts";
import type { Schema } from "./plugins/schema.ts";
import { collector, type Items, withWriters } from "./run/items.ts";
import { Runs } from "./run/runs.ts";
import { type Signal, watchSignals } from "./run/signals.ts";
import { summaryOf } from "./run/summary.ts";

export interface SpiderResult<Item> extends Result {
  /** Those of earlier runs too, if the crawl was resumed. With `stateDir` they have been through JSON. */
  items: Items<Item>;
  /** The signal that paused the run, if one did. */
  signal?: Signal;
}

export interface Spider<Item> {
  /** As they were given, so `startUrls` is an array only if it was given as one. */
  readonly options: Readonly<SpiderOptions<Item>>;
  /** Crawls to the end. `overrides` replace the spider's options for this run, except that `plugins` are added. */
  start: (overrides?: SpiderOptions<Item, StartUrlSource>) => Promise<SpiderResult<Item>>;
  /** Yields items as fast as they are read. Leaving the loop stops the crawl. */
  stream: (overrides?: SpiderOptions<Item, StartUrlSource>) => AsyncGenerator<Item, Result>;
}

/** What `defineSpider` gives: a spider that can be watched and paused while it runs. */
export interface DefinedSpider<Item> extends Spider<Item> {
  /** Tells it from the jobs of @crawl/jobs, which are spiders too. */
  readonly kind?: "spider";
  /** Live counts of the latest run; all zero before the first. */
  readonly stats: Readonly<Stats>;
  /** Ends its runs once their requests in flight are finished. With `stateDir`, `start` goes on from there. */
  pause: () => void;
}

const STDERR: Logger = {
  debug: () => {},
  info: (message) => process.stderr.write(`${message}\n`),
  warn: (message) => process.stderr.write(`warning: ${message}\n`),
};

/** With a `schema`, handlers may return anything, and the items have the schema's type. */
export function defineSpider<Item, Used extends string = string, Defined extends string = string>(
  options: SpiderOptions<NoInfer<Item>, StartUrlSource, unknown> & { schema: Schema<Item> } & CheckedNames<
      Used,
      Defined
    >,
): DefinedSpider<Item>;
/**
 * Makes a crawler from one object.
 *
 * ```ts
 * const spider = defineSpider({
 *   sitemapUrls: ["https://example.com/robots.txt"],
 *   rules: [{ match: /\/products\//, handler: "product" }],
 *   handlers: { product: (page) => ({ url: page.url, sku: page.css(".sku::text").get() }) },
 * });
 * const { items } = await spider.start();
 * await items.toCsv("products.csv");
 * ```
 */
export function defineSpider<Item = unknown, Used extends string = string, Defined extends string = string>(
  options: SpiderOptions<Item, StartUrlSource> & CheckedNames<Used, Defined>,
): DefinedSpider<Item>;
/** For handlers whose items have different shapes. */
export function defineSpider<Used extends string = string, Defined extends string = string>(
  options: AnyOptions<unknown> & CheckedNames<Used, Defined>,
): DefinedSpider<unknown>;
export function defineSpider<Item>(options: AnyOptions<Item>): DefinedSpider<Item> {
  const runs = new Runs();
  return {
    kind: "spider",
    options: options as SpiderOptions<Item>,
    get stats() {
      return runs.stats;
    },
    pause: () => runs.pause(),
    async start(overrides) {
      const settings = merge(options, overrides);
      const { engine, startUrls } = await runs.prepare(settings);
      const collected = (settings.collect ?? true) ? collector<Item>(settings.stateDir) : undefined;
      if (collected) engine.use(collected.plugin);
      const hurry = new AbortController();
      const signal = AbortSignal.any([hurry.signal, settings.signal ?? []].flat());
      const watch =
        (settings.handleSignals ?? true) ? watchSignals(engine.pause, () => hurry.abort(), settings.logger) : undefined;
      const result = await engine.run(startUrls, { signal }).finally(() => watch?.stop());
      for (const line of summaryOf(result, settings)) settings.logger.info(line);
      const stoppedBy = watch?.stop();
      return {
        ...result,
        ...(stoppedBy && { signal: stoppedBy }),
        items: withWriters((await collected?.items()) ?? []),
      };
    },
    async *stream(overrides) {
      const settings = merge(options, overrides);
      const { engine, startUrls } = await runs.prepare(settings);
      // Unlike a listener, `any` never counts towards Node's warning, however many spiders share the signal.
      return yield* engine.stream(startUrls, { signal: settings.signal && AbortSignal.any([settings.signal]) });
    },
  };
}

function merge<Item>(
  options: AnyOptions<Item>,
  overrides: AnyOptions<Item> = {},
): AnyOptions<Item> & { logger: Logger } {
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  const merged: AnyOptions<Item> = { ...options, ...given };
  const lists = [options.plugins ?? [], overrides.plugins ?? []];
  // If `plugins` is not an array, it is passed on unchanged, so that `checkOptions` can report it.
  merged.plugins = lists.find((list) => !Array.isArray(list)) ?? lists.flat();
  checkOptions(merged);
  return { ...merged, logger: merged.logger ?? STDERR };
}
