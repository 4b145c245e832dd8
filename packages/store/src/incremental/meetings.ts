import type { Context, Events, Failure, Request, RequestInit, Response } from "@crawl/core";

/** What one crawl learnt of a page, under `met KEY` in its own storage. `missed` is linked or listed, but not seen. */
export type Meeting = "seen" | "missed" | "gone";

export const MET = "met ";
/** Holds the reason why this crawl may not have seen everything. */
export const GAP = "gap";
/** Under it, in the lasting storage, the time when each document that lists pages was last read. */
export const SOURCE = "source ";

/** Under it, in the crawl's storage, the address that a page redirects to for good. */
export const MOVED = "moved ";
/** Under it, in the crawl's storage, the address of each page that was asked for and could not be read. */
export const UNREAD = "unread ";
/** Holds the reason why this crawl may have missed pages that its limits allow. */
export const UNLISTED = "unlisted";

/** What a failure says of a page, and of those behind it. */
export interface Loss {
  meeting: Meeting;
  gap?: string;
}

export interface Unread {
  url: string;
  /** Whether the cause is of a kind that passes, such as a timeout. */
  mayPass: boolean;
}

const isPermanent = (status: number): boolean => status === 301 || status === 308;

export const lossOf = ({ url, response, permanent }: Failure): Loss => ({
  meeting: response?.status === 404 || response?.status === 410 ? "gone" : "missed",
  gap: permanent ? undefined : `${url} failed`,
});

/** Notes which pages a crawl has met, and whether it may have overlooked any. */
export class Meetings {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  meet(request: RequestInit, meeting: Meeting, during?: Request): void {
    this.#context.storage.set(MET + this.#context.keyOf(request), meeting, during);
  }

  gap(reason: string): void {
    this.#context.storage.set(GAP, reason);
  }

  /** A part of the site could not be discovered. */
  unlisted(reason: string): void {
    this.gap(reason);
    this.#context.storage.set(UNLISTED, reason);
  }

  fail(request: Request, { meeting, gap }: Loss): void {
    this.meet(request, meeting, request);
    if (gap) this.gap(gap);
    if (meeting === "missed") this.#unread(request, gap !== undefined);
  }

  /** Notes a permanent redirect. Its target may be out of scope, and so never be requested. */
  response(request: Request, { status, headers: { location } }: Response): void {
    const target = isPermanent(status) && location !== undefined && URL.parse(location, request.url);
    if (target) this.#moved(request, target.href);
  }

  /** A page that redirects for now is still listed or linked, but its items and links were not seen. */
  requeue({ request, requeue: { url, redirects } }: Events["requeue"]): void {
    const status = url === request.url || request.auxiliary ? undefined : redirects?.at(-1)?.status;
    if (status && isPermanent(status)) this.#moved(request, url);
    else if (status) {
      this.meet(request, "missed");
      this.#unread(request, false);
    }
  }

  /** `url` is not the request's own if that redirects to it. */
  skip({ url, request, limit }: Events["skip"]): void {
    if (limit) this.gap(`the crawl was cut at ${limit}`);
    if (request) this.meet(request, "missed");
    if (url !== request?.url) this.meet({ url }, "missed");
  }

  /** A source counts as missed from when it is asked for until it has been read. */
  source({ url, read }: Events["source"]): void {
    if (read) this.#context.lasting.set(SOURCE + url, Date.now());
    this.meet({ url }, read ? "seen" : "missed");
  }

  #moved(request: Request, to: string): void {
    this.#context.storage.set(MOVED + this.#context.keyOf(request), to);
  }

  #unread(request: Request, mayPass: boolean): void {
    this.#context.storage.set(UNREAD + this.#context.keyOf(request), { url: request.url, mayPass } satisfies Unread);
  }
}
