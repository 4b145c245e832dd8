import type { Context, Harvest, Page, Plugin, Request, RequestInit, Route, Rule } from "@crawl/core";
import { Fates } from "./fates.ts";
import { HomeWatch } from "./home-watch.ts";
import { canonicalReader } from "./named-url.ts";

/** What `canonical` takes. */
export interface CanonicalOptions {
  /** Whether a page that names another as canonical gives no items. Default: false. */
  only?: boolean;
  /** Rules for the canonical URLs that pages name. A URL that matches none goes to the naming page's handler. */
  rules?: readonly Rule[];
}

/** A page whose items were dropped before the fate of its canonical was known. */
interface Waiting {
  request: Request;
  target: string;
}

const WAITING = "waiting ";
const MAX_HOPS = 5;
const COPIES = "Copies of other pages";

/**
 * Sets `page.canonical`. With `only`, a page that names another gives no items, and that other is fetched. If it is
 * broken, out of scope, part of a cycle or gives no items, the page keeps its own, for which it may be fetched again.
 * Use it before `linkRules`, and after plugins that drop items.
 *
 * ```ts
 * engine.use(canonical({ only: true, rules })).use(linkRules({ rules }));
 * ```
 */
export function canonical<Item = unknown>({ only = false, rules = [] }: CanonicalOptions = {}): Plugin<Item> {
  const read = canonicalReader();
  return {
    name: "canonical",
    pagesOnly: true,
    extract(page) {
      page.canonical = read(page);
    },
    setup(context) {
      if (!only) return undefined;
      const fates = new Fates(context);
      const homes = new HomeWatch(context.logger);
      const run = { context, fates, routes: rules.map((rule) => context.route(rule)) };
      return {
        async extract(page, harvest) {
          if (harvest.failed || (page.request.method ?? "GET") !== "GET") return;
          if (!page.request.meta.canonicalFailed) homes.see(page);
          await judge(run, page, harvest);
        },
        idle: () => settle(run),
        afterCrawl: () => homes.warnIfMost(),
        on: {
          skip({ request, satisfied }) {
            if (request) fates.note(request, satisfied ? { is: "unchanged" } : undefined, request.sameAs);
          },
          fail: ({ request }) => fates.note(request, { is: "nothing" }),
        },
      };
    },
  };
}

interface Run {
  context: Context;
  fates: Fates;
  routes: Route[];
}

async function judge(run: Run, page: Page, harvest: Harvest<unknown>): Promise<void> {
  const { context, fates } = run;
  const { request, canonical: named } = page;
  if (request.meta.canonicalFailed) {
    page.provisional = true;
    return context.count(COPIES, -1, request);
  }
  const key = fates.keyOf(page.url, request);
  const target = named && fates.keyOf(named, request);
  const hasItems = harvest.items.length > 0;
  // An app's routes share one document, whose canonical says nothing of them.
  const isRoute = page.url.includes("#");
  const cameFromIt = request.redirects?.some(({ url }) => fates.keyOf(url, request) === target);
  const isCopy = named && target && target !== key && !isRoute && !cameFromIt && follow(run, page, named, harvest);
  if (!isCopy || !hasItems) return fates.note(request, { is: hasItems ? "items" : "nothing" }, page.url);
  fates.note(request, { is: "copy", to: target }, page.url);
  page.provisional = true;
  const verdict = await fates.verdict(key, target, false);
  if (verdict === "keep") return;
  harvest.items = [];
  context.count(COPIES, 1, request);
  if (verdict === "unknown") context.storage.set(WAITING + key, { request, target } satisfies Waiting, request);
}

/** Queues the canonical URL in place of this page, and returns whether it was admitted. */
function follow({ fates, routes }: Run, page: Page, named: string, { links }: Harvest<unknown>): boolean {
  const { handler, errorHandler, priority, meta, seed, depth, sameAs } = page.request;
  const url = named.replace(/#.*/, "");
  const init: RequestInit = { url, depth };
  // The two URLs differ only in ignored parameters, so the canonical would be dropped as this page's duplicate.
  if (sameAs && page.request.dedupe !== false && fates.keyOf(sameAs, page.request) === fates.keyOf(url, page.request))
    init.dedupe = false;
  const { follow = seed, link, canonicalHops = 0, ...own } = meta;
  // A site may name a new address on every visit, such as one with a fresh session id.
  if (canonicalHops >= MAX_HOPS) return false;
  // A page's nofollow is about its links, and its canonical is none of them.
  const isLink = link && !(page as { robots?: { nofollow: boolean } }).robots?.nofollow;
  const carried = { ...own, ...(isLink && { link }), canonicalHops: canonicalHops + 1 };
  const route = routes.find(({ matches }) => matches(url));
  const before = links.length;
  page.follow(
    route
      ? route.toRequest({ ...init, meta: seed ? { ...carried, follow } : carried })
      : { ...init, handler, errorHandler, priority, meta: { ...carried, follow } },
  );
  return links.length > before;
}

/** When all else is done, fetches once more the pages whose canonical gave nothing. */
async function settle({ context, fates }: Run): Promise<undefined> {
  for await (const [name, { request, target }] of context.storage.entries<Waiting>(WAITING)) {
    if ((await fates.verdict(name.slice(WAITING.length), target, true)) === "keep") {
      const again = { ...request, retried: undefined, redirects: undefined, precedes: undefined, after: undefined };
      // With the first request as its parent, it gets the same id in every worker and after a kill, and so is queued
      // once.
      await context.add([{ ...again, dedupe: false, meta: { ...request.meta, canonicalFailed: true } }], request);
    }
    context.storage.delete(name);
  }
}
