import type { Page, RequestInit, Route } from "@crawl/core";
import type { SitemapEntry } from "../entry.ts";

/** How listed pages become requests. */
export interface Routing {
  routes: readonly Route[];
  filter: ((entry: SitemapEntry) => boolean) | undefined;
  alternateLinks: boolean;
}

const BATCH = 1000;

/** Turns the page entries of one sitemap into requests and skips. */
export class PageRouter {
  readonly #page: Page;
  readonly #routing: Routing;
  readonly #widens: boolean | string;
  // Alternates wait for the sitemap's end, since one may be listed further down with an entry of its own.
  readonly #listed = new Set<string>();
  readonly #alternates = new Map<string, { entry: SitemapEntry; wanted: boolean }>();
  #unflushed = 0;

  /** `widens` is whether the pages' hosts join the scope, or the one host that does. */
  constructor(page: Page, routing: Routing, widens: boolean | string) {
    this.#page = page;
    this.#routing = routing;
    this.#widens = widens;
  }

  async add(entries: readonly SitemapEntry[]): Promise<void> {
    const { filter, alternateLinks } = this.#routing;
    for (const entry of entries) {
      if (entry.kind !== "page") continue;
      const wanted = !filter || filter(entry);
      if (wanted) this.#route(entry.loc, entry);
      else this.#page.skip([entry.loc], "filtered", { exclude: true });
      if (alternateLinks) this.#holdAlternates(entry, wanted);
      if (++this.#unflushed >= BATCH) await this.#flush();
    }
    await this.#flush();
  }

  /** Routes the alternates that had no entry of their own. */
  async end(): Promise<void> {
    for (const [url, { entry, wanted }] of this.#alternates) {
      // Not excluded for good: another sitemap may list it with an entry that passes the filter.
      if (wanted) this.#route(url, entry);
      else this.#page.skip([url], "filtered");
      if (++this.#unflushed >= BATCH) await this.#flush();
    }
    await this.#flush();
  }

  #holdAlternates(entry: SitemapEntry, wanted: boolean): void {
    this.#listed.add(entry.loc);
    this.#alternates.delete(entry.loc);
    for (const { href } of entry.alternates ?? []) {
      if (!this.#listed.has(href) && !this.#alternates.get(href)?.wanted) this.#alternates.set(href, { entry, wanted });
    }
  }

  #route(url: string, entry: SitemapEntry): void {
    const route = this.#routing.routes.find((candidate) => candidate.matches(url));
    const init: RequestInit = { url, meta: { sitemap: entry } };
    if (this.#widens === true || (this.#widens && new URL(url).hostname === this.#widens)) init.widensScope = true;
    const request = route?.toRequest(init);
    if (request) this.#page.follow(request);
    else this.#page.skip([url], route ? "filtered" : "no-rule");
  }

  async #flush(): Promise<void> {
    this.#unflushed = 0;
    await this.#page.flush();
  }
}
