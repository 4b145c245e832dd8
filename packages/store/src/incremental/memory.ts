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
  /** Of its items. There is none if it had no items. */
  hash?: string;
  /** How many of its items were given, if the limit on items cut off the rest. */
  given?: number;
  /** It has had no items since the last were given, and is yet to be reported gone. */
  emptied?: boolean;
  links: RequestInit[];
  /** When the server last answered for it, in milliseconds since the epoch. */
  checkedAt: number;
  /** Digests of the crawl that saw it: its start URLs, and how it makes items. */
  seeds: string;
  recipe: string;
  /** The page's items are stored under `items ID`. A page that format 2 or 1 remembers has no `id`, and no items. */
  id?: string;
  /** Of its stored items, with the fields that `hash` leaves out. */
  content?: string;
  summary?: PageSummary & { keyless?: number };
  /** The summary from before the run that last checked it, if that run changed it. It is `null` if the page was new. */
  previous?: PageSummary | null;
  /** When it lost its items or links. Until `maxAgeMs` later, neither its lastmod nor its validators are trusted. */
  doubtedAt?: number;
}

export const PAGE = "page ";
const ITEMS = "items ";
/** Holds the time when an output last lacked every page. */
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

  async recall(request: Request): Promise<Memory | undefined> {
    const { lasting, keyOf } = this.#context;
    const memory = await lasting.get<Memory>(PAGE + keyOf(request));
    // A route's URL has the key of the page that it is in, whose memory is not the route's.
    if (memory || request.sameAs === undefined || request.url.includes("#")) return memory;
    // A crawl that did not ignore any parameters knew the page by its whole URL.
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

  /** Every remembered page, with its key in the lasting storage. */
  all(): AsyncIterable<[key: string, memory: Memory]> {
    return this.#context.lasting.entries<Memory>(PAGE);
  }

  forget(key: string, memory: Memory): void {
    this.#context.lasting.delete(key);
    if (memory.content) this.keepItems(memory, []);
  }

  /** Has a page's items given again, or with no `url` those of all pages. */
  lose(url: string | undefined): void {
    if (url !== undefined) return void this.#lostUrls.add(url);
    this.#allLostAt = Date.now();
    this.#context.lasting.set(ALL_LOST, this.#allLostAt);
  }

  isLost({ url, checkedAt }: Memory): boolean {
    return checkedAt < this.#allLostAt || this.#lostUrls.has(url);
  }
}

/** A followed request, without what depends on the way its page was reached. */
export function linkOf(request: RequestInit): RequestInit {
  const { id: _id, depth: _depth, from: _from, precedes: _precedes, after: _after, ...link } = request as Request;
  return link;
}
