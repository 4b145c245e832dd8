import type { Result, Stats } from "@crawl/core";
import { defineSpider, type SpiderOptions, type SpiderResult, type StartUrlSource } from "@crawl/spider";

export type AnySpiderOptions<Item = unknown> = SpiderOptions<Item, StartUrlSource>;

/** A spider that is made from a job's options. It can be given to `crawl run`. */
export interface Job<Item, Options, Extra = unknown> {
  readonly kind: "site" | "audit";
  /** As they were given. */
  readonly options: Readonly<Options>;
  /** Crawls to the end. `overrides` replace options for this run, except that `plugins` and `fields` are added. */
  start: (overrides?: Partial<Options>) => Promise<SpiderResult<Item> & Extra>;
  /** Yields items as fast as they are read. Leaving the loop stops the crawl. */
  stream: (overrides?: Partial<Options>) => AsyncGenerator<Item, Result>;
  /** Live counts of the latest run; all zero before the first. */
  readonly stats: Readonly<Stats>;
  /** Ends its runs once their requests in flight are finished. With `stateDir`, `start` goes on from there. */
  pause: () => void;
}

/** What one run of a job needs: a spider's options, and what to do when it ends. */
export interface Plan<Extra> {
  spider: AnySpiderOptions;
  /** What the job adds to the run's result. */
  extra?: () => Extra;
  /** Whether the run that has just ended is to be made again, as after a repair. */
  again?: () => boolean;
}

interface Mergeable {
  plugins?: readonly unknown[];
  fields?: object;
}

const defined = <T extends object>(options: T): T =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as T;

function merge<Options extends Mergeable>(options: Options, overrides: Partial<Options> = {}): Options {
  const merged = { ...defined(options), ...defined(overrides) };
  if (options.plugins && overrides.plugins) merged.plugins = [...options.plugins, ...overrides.plugins];
  if (options.fields && overrides.fields) {
    // `name` replaces `name[]` too, and keeps its place.
    const byName = [options.fields, overrides.fields]
      .flatMap(Object.entries)
      .map((field) => [field[0].replace(/\[\]$/, ""), field] as const);
    merged.fields = Object.fromEntries(new Map(byName).values());
  }
  return merged;
}

/** Makes a job from a function that turns its options into those of a spider, anew for each run. */
export function defineJob<Options extends Mergeable, Extra>(
  kind: Job<unknown, Options>["kind"],
  options: Options,
  plan: (options: Options) => Promise<Plan<Extra>>,
): Job<unknown, Options, Extra> {
  const spider = defineSpider<unknown>({});
  let pauses = 0;
  async function planned(overrides: Partial<Options> | undefined): Promise<Plan<Extra>> {
    const pausesBefore = pauses;
    const made = await plan(merge(options, overrides));
    // A pause that came while the run was being planned still counts.
    const pauseNow = pauses > pausesBefore ? [{ name: "job-pause", beforeCrawl: spider.pause }] : [];
    const again = (): boolean => pauses === pausesBefore && Boolean(made.again?.());
    return { ...made, again, spider: { ...made.spider, plugins: [...(made.spider.plugins ?? []), pauseNow] } };
  }
  return {
    kind,
    options,
    get stats() {
      return spider.stats;
    },
    pause() {
      pauses++;
      spider.pause();
    },
    async start(overrides) {
      const run = await planned(overrides);
      const result = await spider.start(run.spider);
      return Object.assign(run.again?.() && !result.signal ? await spider.start(run.spider) : result, run.extra?.());
    },
    async *stream(overrides) {
      const run = await planned(overrides);
      const result = yield* spider.stream(run.spider);
      return run.again?.() ? yield* spider.stream(run.spider) : result;
    },
  };
}
