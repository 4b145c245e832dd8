import type { Context, Events, Failure, Request, RequestInit, Response } from "@crawl/core";

/** What one crawl learnt of a page. A `missed` page is still linked or listed, but was skipped or could not be read. */
export type PageStatus = "seen" | "missed" | "gone";

// Keys in the crawl's storage. Those that end in a space are followed by a page's key.
const STATUS = "met ";
/** The address that a page redirects to permanently. */
export const MOVED = "moved ";
/** A page that was asked for and could not be read. */
export const UNREAD = "unread ";
/** Why this crawl may have overlooked pages, for any cause, its own limits included. */
export const GAP = "gap";
/** Why this crawl may have overlooked pages, if the cause is a listing that failed, such as a sitemap. */
export const UNLISTED = "unlisted";

/** In the lasting storage, before a sitemap's URL: when it was last read. */
export const SOURCE = "source ";

/** What a failure means for its page, and for the pages that it links to. */
export interface FailureEffect {
  /** The page's status. Released state folders have it under this name. */
  meeting: PageStatus;
  /** Present if the failure may pass, so that the pages behind this one may still exist. */
  gap?: string;
}

export interface Unread {
  url: string;
  /** Whether the cause is of a kind that passes, such as a timeout. */
  mayPass: boolean;
  /** Present if the cause is a temporary redirect. */
  redirectsTo?: string;
}

const isPermanent = (status: number): boolean => status === 301 || status === 308;

export const effectOf = ({ url, response, permanent }: Failure): FailureEffect => ({
  meeting: response?.status === 404 || response?.status === 410 ? "gone" : "missed",
  gap: permanent ? undefined : `${url} failed`,
});

/** Records each page's status in this crawl, and whether the crawl may have overlooked any page. */
export class PageStatuses {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  /** It is `undefined` for a page that nothing has linked to or listed. */
  get(pageKey: string): Promise<PageStatus | undefined> {
    return this.#context.storage.get<PageStatus>(STATUS + pageKey);
  }

  set(request: RequestInit, status: PageStatus, during?: Request): void {
    this.#context.storage.set(STATUS + this.#context.keyOf(request), status, during);
  }

  /** A part of the site could not be discovered. */
  onGap(reason: string): void {
    for (const key of [GAP, UNLISTED]) this.#context.storage.set(key, reason);
  }

  onFail(request: Request, { meeting: status, gap }: FailureEffect): void {
    this.set(request, status, request);
    if (gap) this.#context.storage.set(GAP, gap);
    if (status === "missed") this.#noteUnread(request, { mayPass: gap !== undefined });
  }

  /** Notes a permanent redirect. Its target may be out of scope, and so never be requested. */
  onResponse(request: Request, { status, headers: { location } }: Response): void {
    const target = isPermanent(status) && location !== undefined && URL.parse(location, request.url);
    if (target) this.#noteMove(request, target.href);
  }

  /** A page that redirects temporarily is still listed or linked, but its items and links were not seen. */
  onRequeue({ request, requeue: { url, redirects } }: Events["requeue"]): void {
    const status = url === request.url || request.auxiliary ? undefined : redirects?.at(-1)?.status;
    if (status && isPermanent(status)) this.#noteMove(request, url);
    else if (status) {
      this.set(request, "missed");
      this.#noteUnread(request, { mayPass: false, redirectsTo: url });
    }
  }

  /** `url` differs from the request's own if the request redirects to it. */
  onSkip({ url, request, limit }: Events["skip"]): void {
    if (limit) this.#context.storage.set(GAP, `the crawl was cut at ${limit}`);
    if (request) this.set(request, "missed");
    if (url !== request?.url) this.set({ url }, "missed");
  }

  /** A sitemap counts as missed from when it is asked for until it has been read. */
  onSource({ url, read }: Events["source"]): void {
    if (read) this.#context.lasting.set(SOURCE + url, Date.now());
    this.set({ url }, read ? "seen" : "missed");
  }

  #noteMove(request: Request, to: string): void {
    this.#context.storage.set(MOVED + this.#context.keyOf(request), to);
  }

  #noteUnread(request: Request, cause: Omit<Unread, "url">): void {
    this.#context.storage.set(UNREAD + this.#context.keyOf(request), { url: request.url, ...cause } satisfies Unread);
  }
}
