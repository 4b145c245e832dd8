import type { Context, Fetched, Harvest, Next, Page, Request, Skip } from "@crawl/core";
import { type Comparison, compare, isProvisional } from "./changes.ts";
import { isVouchedFor, lastmodOf } from "./lastmod.ts";
import type { Meetings } from "./meetings.ts";
import { linkOf, type Memories, type Memory } from "./memory.ts";
import type { Round } from "./round.ts";

const UNCHANGED = { skip: "unchanged", satisfied: true };
export const POSTPONED = "postponed";

interface Parts {
  context: Context;
  memories: Memories;
  meetings: Meetings;
  round: Round;
  seeds: string;
  recipe: string;
  maxAgeMs: number;
  ignoreKeys: readonly string[];
}

/** Decides how much to ask the server about each page, and which of its items are news. */
export class Watcher {
  readonly #parts: Parts;
  /** A page is remembered only once it has passed every hook. */
  readonly #extracted = new WeakMap<Page, Comparison & Pick<Harvest<unknown>, "links">>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async fetch(request: Request, next: Next): Promise<Fetched> {
    const { memories, meetings, round, recipe, maxAgeMs } = this.#parts;
    const earlier = await round.replay(request);
    if (earlier && "status" in earlier) return earlier;
    if (earlier) {
      meetings.fail(request, earlier);
      round.postpone(request);
      return { skip: POSTPONED };
    }
    const memory = await memories.recall(request);
    if (memory?.recipe !== recipe || memory.given !== undefined || memories.isLost(memory)) return next(request);
    const isGet = (request.method ?? "GET") === "GET";
    if (isGet && isVouchedFor(request, memory, maxAgeMs)) return this.#passBy(request, memory, UNCHANGED);
    if (round.hasChecked(memory)) {
      round.postpone(request, memory.checkedAt);
      return this.#passBy(request, memory, { skip: POSTPONED, satisfied: true });
    }
    if (!isGet) return next(request);
    const headers = Object.assign({}, request.headers);
    if (memory.etag) headers["if-none-match"] = memory.etag;
    if (memory.lastModified) headers["if-modified-since"] = memory.lastModified;
    const response = await next(Object.assign({}, request, { headers }));
    if (!("status" in response) || response.status !== 304) return response;
    response.stream?.cancel();
    return this.#passBy(request, memory, UNCHANGED, { lastmod: lastmodOf(request), checkedAt: Date.now() });
  }

  async extract(page: Page, harvest: Harvest<unknown>): Promise<void> {
    if (harvest.failed) return;
    const { context, memories, ignoreKeys } = this.#parts;
    const before = await memories.recall(page.request);
    const isLost = before !== undefined && memories.isLost(before);
    const comparison = compare(page, harvest.items, before, { ignoreKeys, isLost, maxItems: context.capacity.items });
    this.#extracted.set(page, Object.assign(comparison, { links: harvest.links }));
    harvest.items = comparison.items;
  }

  /** Comes just before the page's items are counted against their limit. */
  remember(page: Page): void {
    const { context, memories, meetings, round, seeds, recipe } = this.#parts;
    const { request, headers } = page;
    const { url = page.url, hash, emptied, items = [], givenBefore = 0, links = [] } = this.#extracted.get(page) ?? {};
    const memory: Memory = { url, hash, emptied, links: links.map(linkOf), checkedAt: Date.now(), seeds, recipe };
    const room = Math.max(0, context.capacity.items - context.stats.items);
    if (items.length > room) memory.given = givenBefore + room;
    if (!isProvisional(page))
      Object.assign(memory, {
        lastmod: lastmodOf(request),
        etag: headers.etag,
        lastModified: headers["last-modified"],
      });
    memories.keep(request, memory);
    meetings.meet(request, emptied ? "gone" : "seen", request);
    round.noteRedirects(request);
  }

  /** Follows a page's links from memory, so that the pages behind it are still reached. */
  async #passBy(request: Request, memory: Memory, skip: Skip, update?: Partial<Memory>): Promise<Skip> {
    const { context, memories, meetings, round, seeds } = this.#parts;
    await context.add(memory.links, request);
    if (update || memory.seeds !== seeds) memories.keep(request, { ...memory, ...update, seeds });
    meetings.meet(request, memory.emptied ? "gone" : "seen", request);
    round.noteRedirects(request);
    return skip;
  }
}
