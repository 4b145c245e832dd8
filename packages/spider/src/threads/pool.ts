import type { Worker } from "node:worker_threads";
import type { Logger, Page, Plugin } from "@crawl/core";
import { download } from "@crawl/files";
import { spiderPage } from "../page.ts";
import type { Spider } from "../spider.ts";
import type { Answer, Done, Job } from "./messages.ts";

/** A thread with this many pages waiting has enough, and the main thread takes the next. */
const BACKLOG = 24;

class Thread {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (done: Done | undefined) => void>();
  #jobs = 0;
  #isDead = false;

  constructor(worker: Worker, warn: (message: string) => void) {
    this.#worker = worker;
    let cause = "it exited";
    worker
      .on("message", (answer: Answer) => {
        if ("warning" in answer) return warn(answer.warning);
        this.#waiting.get(answer.id)?.(answer);
        this.#waiting.delete(answer.id);
      })
      .on("error", (error) => {
        cause = error?.message ?? String(error);
      })
      .on("exit", () => {
        if (!this.#isDead) warn(`A handler thread ended (${cause}). Its pages are handled on the main thread.`);
        this.#isDead = true;
        for (const resolve of this.#waiting.values()) resolve(undefined);
      });
  }

  get load(): number {
    return this.#isDead ? Infinity : this.#waiting.size;
  }

  /** Gives `undefined` if the page could not be handled there. */
  handle(handler: string, { body, follow, skip, flush, ...page }: Page): Promise<Done | undefined> | undefined {
    const job: Job = { id: this.#jobs++, handler, page, body: new Uint8Array(body).buffer };
    try {
      this.#worker.postMessage(job, [job.body]);
    } catch {
      // It has a stream, or a plugin has put a function on it.
      return undefined;
    }
    return new Promise((resolve) => this.#waiting.set(job.id, resolve));
  }

  close(): Promise<unknown> {
    this.#isDead = true;
    this.#waiting.clear();
    return this.#worker.terminate();
  }
}

function replay(page: Page, { items, followed, skipped, foundLinks, thrown }: Done): unknown[] {
  for (const init of followed)
    init.download && init.meta && "file" in init.meta ? download(page, init) : page.follow(init);
  for (const call of skipped) page.skip(...call);
  page.foundLinks = foundLinks;
  if (thrown) throw Object.assign(new Error(thrown.message), thrown);
  return items;
}

/**
 * A plugin, for one run, that shares a spider's pages among workers that call `serveHandlers` with the same spider.
 * The main thread takes a page when they are all busy. It ends the workers when the run ends.
 *
 * ```ts
 * if (!isMainThread) serveHandlers(spider);
 * else await spider.start({ plugins: [handlerThreads(spider, [new Worker(new URL(import.meta.url))])] });
 * ```
 */
export function handlerThreads<Item>(spider: Spider<Item>, workers: readonly Worker[]): Plugin<Item> {
  const early: string[] = [];
  let log: Logger | undefined;
  const threads = workers.map(
    (worker) => new Thread(worker, (message) => (log ? log.warn(message) : early.push(message))),
  );
  function leastBusy(): Thread | undefined {
    let best: Thread | undefined;
    for (const thread of threads) if (thread.load < (best?.load ?? BACKLOG)) best = thread;
    return best;
  }
  return {
    // The name of the built-in plugin that holds the handlers, whose place it takes.
    name: "handlers",
    setup({ logger }) {
      log = logger;
      for (const message of early) logger.warn(message);
      const entries = Object.entries(spider.options.handlers ?? {}).map(([name, handler]) => [
        name,
        async (page: Page) => {
          const done = await leastBusy()?.handle(name, page);
          return done ? replay(page, done) : handler(spiderPage(page, logger));
        },
      ]);
      return { handlers: Object.fromEntries(entries) };
    },
    dispose: () => Promise.all(threads.map((thread) => thread.close())),
  };
}
