import type { Context, Request, RequestInit } from "@crawl/core";
import type { PageSummary } from "../checks/summary.ts";
import type { Fields } from "../record.ts";

/** What is remembered of a page, under `page KEY` in the lasting storage. */
export interface Memory {
  /** As the user was first told it, though it may since have been reached with other tracking parameters. */
  url: string;
  lastmod?: string;
  etag?: string;
  lastModified?: string;
  /** A digest of the compared fields of its items. There is none if it had no items. */
  hash?: string;
  /** How many of its items were given, if the limit on items cut off the rest. */
  given?: number;
  /** It has lost its items, but has not been reported gone yet. */
  emptied?: boolean;
  links: RequestInit[];
  /** When the server last answered for it, in milliseconds since the epoch. */
  checkedAt: number;
  /** Digests of the crawl that saw it: its start URLs, and how it makes items. */
  seeds: string;
  recipe: string;
  /** The page's items are stored under `items ID`. A page that format 2 or 1 remembers has no `id`, and no items. */
  id?: string;
  /** A digest of its stored items, with the ignored fields too. */
  content?: string;
  summary?: PageSummary & { keyless?: number };
  /** The summary from before the run that last checked it, if that run changed it. It is `null` if the page or the job was new. */
  previous?: PageSummary | null;
  /** When it lost its items or links. Until `maxAgeMs` later, neither its lastmod nor its validators are trusted. */
  doubtedAt?: number;
}

const PAGE = "page ";
const ITEMS = "items ";
/** When an output that mirrors the site was last found to lack every page, as a deleted folder does. */
const ALL_LOST = "lost";

/** What is remembered of all pages. */
export class Memories {
  readonly #context: Context;
  readonly #lostUrls = new Set<string>();
  #allLostAt = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  async load(): Promise<void> {
    this.#allLostAt ||= (await this.#context.lasting.get<number>(ALL_LOST)) ?? 0;
  }

  get(pageKey: string): Promise<Memory | undefined> {
    return this.#context.lasting.get<Memory>(PAGE + pageKey);
  }

  async recall(request: Request): Promise<Memory | undefined> {
    const { lasting, keyOf } = this.#context;
    const memory = await this.get(keyOf(request));
    // A route such as `/#/cart` has no older key: without `sameAs`, its key is that of the page `/`.
    if (memory || request.sameAs === undefined || request.url.includes("#")) return memory;
    // An earlier crawl may have kept tracking parameters in its keys. Its memory is moved to the present key.
    const wholeKey = PAGE + keyOf({ ...request, sameAs: undefined });
    const older = await lasting.get<Memory>(wholeKey);
    if (!older) return undefined;
    lasting.delete(wholeKey);
    lasting.set(PAGE + keyOf(request), older);
    return older;
  }

  keep(request: Request, memory: Memory): void {
    this.#context.lasting.set(PAGE + this.#context.keyOf(request), memory, request);
  }

  async itemsOf(memory: Memory | undefined): Promise<Fields[]> {
    return (memory?.content && (await this.#context.lasting.get<Fields[]>(ITEMS + memory.id))) || [];
  }

  keepItems({ id }: Memory, items: readonly Fields[], during?: Request): void {
    if (items.length > 0) this.#context.lasting.set(ITEMS + id, items, during);
    else this.#context.lasting.delete(ITEMS + id, during);
  }

  async *all(): AsyncIterable<[pageKey: string, memory: Memory]> {
    for await (const [name, memory] of this.#context.lasting.entries<Memory>(PAGE))
      yield [name.slice(PAGE.length), memory];
  }

  forget(pageKey: string, memory: Memory): void {
    this.#context.lasting.delete(PAGE + pageKey);
    if (memory.content) this.keepItems(memory, []);
  }

  /** Notes that an output lacks a page's items, so that they are given again. With no `url`, it lacks every page's. */
  lose(url: string | undefined): void {
    if (url !== undefined) return void this.#lostUrls.add(url);
    this.#allLostAt = Date.now();
    this.#context.lasting.set(ALL_LOST, this.#allLostAt);
  }

  isLost({ url, checkedAt }: Memory): boolean {
    return checkedAt < this.#allLostAt || this.#lostUrls.has(url);
  }
}

/** Whether it links to any page. A download is not one. */
export const hasPageLinks = ({ links }: Memory): boolean => links.some(({ resource }) => !resource);

/** A followed request, without what depends on the way its page was reached. */
export function linkOf(request: RequestInit): RequestInit {
  const { id: _id, depth: _depth, from: _from, precedes: _precedes, after: _after, ...link } = request as Request;
  return link;
}
