import type { Context, Hooks, Request } from "@crawl/core";

/** The page or sitemap that a URL was first found on. The links to it that came later are in the `LinkLog`. */
export interface FirstLink {
  from?: string;
  text?: string;
}

/** What is logged. It is kept in the crawl's storage, so a resumed crawl's report covers all its runs. */
export interface Rows {
  page: { url: string; depth: number; status?: number };
  broken: { url: string; reason: string } & FirstLink;
  redirect: { hops: { url: string; status: number }[]; to: string } & FirstLink;
  sitemap: { url: string; pages: number; sitemaps: number; problems: string[] };
  listed: { url: string; problem: string; sitemap?: string };
  skipped: { url: string; reason: string } & FirstLink;
}

const firstUrlOf = ({ url, redirects }: Request): string => redirects?.[0]?.url ?? url;

/**
 * Listens to a crawl for what its report needs. A request's rows are written when it ends, and committed with it: the
 * frontier may store a redirect's hop earlier, and after a kill nobody would hear of that hop again.
 */
export class CrawlLog {
  readonly #storage: Context["storage"];

  constructor({ storage }: Context) {
    this.#storage = storage;
  }

  async *rows<Table extends keyof Rows>(table: Table): AsyncGenerator<Rows[Table]> {
    for await (const [, row] of this.#storage.entries<Rows[Table]>(`${table} `)) yield row;
  }

  readonly listeners = {
    sitemap: (outcome) => this.#put("sitemap", outcome.url, outcome),
    page: ({ page: { url, status, request, robots } }) => {
      this.#put("page", request.id, { url, depth: request.depth, status }, request);
      this.#ended(request, robots?.noindex ? "noindex" : undefined);
    },
    fail: ({ url, reason, request, counted }) => {
      if (!counted) return;
      this.#put("broken", request.id, { url, reason, from: request.from, text: request.meta.link?.text }, request);
      this.#ended(request, `broken: ${reason}`);
    },
    skip: ({ url, reason, from, request, satisfied }) => {
      // The crawl's own guesses at a sitemap are none of the site's URLs.
      if (request?.auxiliary && !request.resource) return;
      if (satisfied && request && !request.auxiliary)
        this.#put("page", request.id, { url, depth: request.depth }, request);
      if (reason !== "duplicate" && !satisfied)
        this.#put("skipped", `${reason} ${url}`, { url, reason, from, text: request?.meta.link?.text }, request);
      if (request) this.#ended(request, reason === "robots" ? "blocked by robots.txt" : undefined);
    },
  } satisfies Hooks["on"];

  #ended(request: Request, problem: string | undefined): void {
    const { id, url, redirects, auxiliary, meta, from } = request;
    if (auxiliary) return;
    if (redirects) this.#put("redirect", id, { hops: [...redirects], to: url, from, text: meta.link?.text }, request);
    if (!meta.sitemap) return;
    for (const each of [redirects && `redirected (${redirects[0]?.status})`, problem])
      if (each)
        this.#put("listed", `${each} ${id}`, { url: firstUrlOf(request), problem: each, sitemap: from }, request);
  }

  #put<Table extends keyof Rows>(table: Table, key: string, row: Rows[Table], during?: Request): void {
    this.#storage.set(`${table} ${key}`, row, during);
  }
}
