import type { Worker } from "node:worker_threads";
import type { Logger, Page, Plugin } from "@crawl/core";
import { download } from "@crawl/files";
import { pageTools, type SpiderPage, spiderPage } from "../page.ts";
import type { Spider } from "../spider.ts";
import type { Done, Job } from "./messages.ts";
import { WorkerPool } from "./worker-pool.ts";

/** Repeats on the real page the calls that a handler made on its copy in a thread, and returns the handler's items. */
function replay(page: SpiderPage, { items, followed, skipped, counted, foundLinks, thrown }: Done): unknown[] {
  for (const init of followed)
    init.download && init.meta && "file" in init.meta ? download(page, init) : page.follow(init);
  for (const call of skipped) page.skip(...call);
  for (const call of counted) page.count(...call);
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
  const warn = (message: string): unknown => (log ? log.warn(message) : early.push(message));
  const pool = new WorkerPool<Job, Done>({
    onMessage: (warning) => warn(String(warning)),
    onDeath: (cause) => warn(`A handler thread ended (${cause}). Its pages are handled on the main thread.`),
  });
  for (const worker of workers) pool.add(worker);
  return {
    // The name of the built-in plugin that holds the handlers, whose place it takes.
    name: "handlers",
    setup(context) {
      log = context.logger;
      for (const message of early) log.warn(message);
      const tools = pageTools(context, context.provided("conversions"));
      const entries = Object.entries(spider.options.handlers ?? {}).map(([name, handler]) => [
        name,
        async (page: Page) => {
          const { body, follow, skip, skipIfQueued, flush, ...copy } = page;
          const done = await pool.run(body, (buffer) => ({ handler: name, page: copy, body: buffer }));
          return done ? replay(spiderPage(page, tools), done) : handler(spiderPage(page, tools));
        },
      ]);
      return { handlers: Object.fromEntries(entries) };
    },
    dispose: () => pool.close(),
  };
}
