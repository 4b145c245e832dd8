import { parentPort } from "node:worker_threads";
import { type Logger, type Page, type Plugin, provided, type RequestInit, type Target } from "@crawl/core";
import { isHtml } from "@crawl/html";
import { pageLinks } from "@crawl/link-extractor/plugin";
import { type PageTools, pageTools, spiderPage } from "../page.ts";
import type { Spider } from "../spider.ts";
import { type Done, type Job, portable } from "./messages.ts";

/**
 * In a worker, runs a spider's handlers on the pages that `handlerThreads` sends to it. `plugins` are those that the run
 * adds to the spider's own, for the conversions that they provide.
 */
export function serveHandlers<Item>(spider: Spider<Item>, plugins: readonly Pick<Plugin, "provides">[] = []): void {
  const port = parentPort;
  if (!port) throw new TypeError("serveHandlers works only in a worker thread. In the main one, use handlerThreads.");
  const logger: Logger = { debug() {}, info() {}, warn: (warning) => port.postMessage(warning) };
  const conversions = provided([...(spider.options.plugins?.flat() ?? []), ...plugins], "conversions");
  const tools = pageTools({ logger, count() {} }, conversions);
  port.on("message", async ([id, job]: [number, Job]) => {
    const done = await perform(spider, job, tools);
    try {
      port.postMessage([id, done]);
    } catch (error) {
      port.postMessage([id, { ...done, items: [], thrown: thrownOf(error) }]);
    }
  });
}

async function perform<Item>({ options }: Spider<Item>, job: Job, tools: PageTools): Promise<Done> {
  const { logger } = tools;
  const done: Done = { items: [], followed: [], skipped: [], counted: [] };
  const count = (label: string, amount?: number): void => void done.counted.push([label, amount]);
  let isOver = false;
  const page: Page = Object.assign(job.page, {
    body: Buffer.from(job.body),
    follow(targets, more) {
      for (const target of [targets].flat() as Target[]) {
        const init = portableRequest({ ...more, ...(isInit(target) ? target : { url: `${target}` }) });
        if (!isOver) done.followed.push(init);
        else logger.warn(`${init.url} is not fetched: it was followed after the handler of ${page.url} had returned.`);
      }
    },
    skip: (...call) => void done.skipped.push(call),
    flush: async () => {},
  } satisfies Omit<Page, keyof Job["page"]>);
  try {
    done.items = portable(
      await itemsOf(options.handlers?.[job.handler]?.(spiderPage(page, { ...tools, count }))),
    ) as unknown[];
    const { meta, seed } = page.request;
    // The page is parsed here already, so the link rules need not parse it again on the main thread.
    if (options.rules?.length && (meta.follow ?? seed) && isHtml(page)) page.foundLinks ??= pageLinks(page);
  } catch (error) {
    done.thrown = thrownOf(error);
  }
  isOver = true;
  done.foundLinks = page.foundLinks;
  return done;
}

const isInit = (target: Target): target is RequestInit => typeof target === "object" && "url" in target;

/** A `URLSearchParams` does not survive a clone, but its names with their values do. */
function portableRequest(init: RequestInit): RequestInit {
  const { form } = init;
  if (!(form instanceof URLSearchParams)) return portable(init) as RequestInit;
  return portableRequest({ ...init, form: Object.fromEntries([...form.keys()].map((key) => [key, form.getAll(key)])) });
}

async function itemsOf(yielded: unknown): Promise<unknown[]> {
  const value = await yielded;
  const isMany =
    typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);
  if (!isMany) return [value];
  const items: unknown[] = [];
  for await (const item of value as AsyncIterable<unknown>) items.push(item);
  return items;
}

function thrownOf(error: unknown): Done["thrown"] {
  const { message, stack, code } = Object(error);
  return { message: String(message ?? error), stack, code: portable(code) };
}
