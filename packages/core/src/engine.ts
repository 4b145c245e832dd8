import { checkPlugin } from "./bus/check.ts";
import type { ErrorHandler, Handler } from "./contract/page.ts";
import type { Logger, Plugin } from "./contract/plugin.ts";
import type { StartUrls } from "./contract/request.ts";
import type { Result, Stats } from "./contract/result.ts";
import { crawlError } from "./errors.ts";
import { safeLogger } from "./logger.ts";
import { Control } from "./run/control.ts";
import { execute } from "./run/execute.ts";
import { streamOf } from "./stream.ts";

export interface EngineOptions<Item> {
  /** By name. A request that names none goes to `parse`. */
  handlers?: Record<string, Handler<Item>>;
  /** By name, for requests and rules with an `errorHandler`. */
  errorHandlers?: Record<string, ErrorHandler<Item>>;
  /** Default: warnings go to stderr. */
  logger?: Logger;
}

export interface RunOptions {
  /** Pauses the crawl at once: requests in flight go back to the queue, and the result's reason is `aborted`. */
  signal?: AbortSignal;
}

export interface Engine<Item> {
  use: (plugins: Plugin<Item> | readonly Plugin<Item>[]) => Engine<Item>;
  /** Rejects if a plugin's set-up, an exporter or the frontier fails; never because of a page. */
  run: (startUrls?: StartUrls, options?: RunOptions) => Promise<Result>;
  /** Yields items as fast as they are read. Leaving the loop stops the crawl. */
  stream: (startUrls?: StartUrls, options?: RunOptions) => AsyncGenerator<Item, Result>;
  /** Ends the run once the requests in flight are finished. */
  pause: () => void;
  /** Live counts of the current run, or those of the last. */
  readonly stats: Readonly<Stats>;
}

/**
 * Makes an engine, which does nothing until plugins give it a transport.
 *
 * ```ts
 * const engine = createEngine({ handlers: { parse: (page) => ({ url: page.url }) } }).use(http());
 * for await (const item of engine.stream("https://example.com/")) console.log(item);
 * ```
 */
export function createEngine<Item = unknown>(options?: EngineOptions<Item>): Engine<Item>;
/** For handlers whose items have different shapes. */
export function createEngine(options: EngineOptions<unknown>): Engine<unknown>;
export function createEngine<Item>({ handlers, errorHandlers, logger }: EngineOptions<Item> = {}): Engine<Item> {
  const plugins: Plugin<Item>[] = [
    { name: "engine", handlers, errorHandlers, on: { gap: () => current.counters.add("gaps") } },
  ];
  let current = new Control(safeLogger(logger));
  let running = false;

  function checkNotRunning(): void {
    if (running) throw crawlError("CRAWL_RUNNING", "This engine is running. Wait for it, or create another.");
  }

  async function run(extra: Plugin<Item>[], startUrls: StartUrls = [], { signal }: RunOptions = {}): Promise<Result> {
    checkNotRunning();
    running = true;
    current = new Control(safeLogger(logger));
    const abort = (): void => current.end({ reason: "aborted", now: true, paused: true });
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    try {
      return await execute(current, [...plugins, ...extra], startUrls);
    } finally {
      signal?.removeEventListener("abort", abort);
      running = false;
    }
  }

  const engine: Engine<Item> = {
    use(added) {
      checkNotRunning();
      for (const plugin of [added].flat() as Plugin<Item>[]) {
        checkPlugin(plugin, plugins);
        plugins.push(plugin);
      }
      return engine;
    },
    run: (startUrls, options) => run([], startUrls, options),
    stream: (startUrls, options) =>
      streamOf(
        (exporter) => run([{ name: "engine:stream", exporter }], startUrls, options),
        () => current.end({ reason: "closed", now: true, paused: true }),
      ),
    pause: () => current.end({ reason: "paused", now: false, paused: true }),
    get stats() {
      return current.counters.stats;
    },
  };
  return engine;
}
