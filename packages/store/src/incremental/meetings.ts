import type { Context, Events, Failure, Request, RequestInit } from "@crawl/core";

/** What one crawl learnt of a page, under `met KEY` in its own storage. `missed` is linked or listed, but not seen. */
export type Meeting = "seen" | "missed" | "gone";

export const MET = "met ";
/** Holds the reason why this crawl may not have seen everything. */
export const GAP = "gap";
/** Under it, in the lasting storage, the time when each document that lists pages was last read. */
export const SOURCE = "source ";

/** What a failure says of a page, and of those behind it. */
export interface Loss {
  meeting: Meeting;
  gap?: string;
}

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

  fail(request: Request, { meeting, gap }: Loss): void {
    this.meet(request, meeting, request);
    if (gap) this.gap(gap);
  }

  /** A page that redirects is still listed or linked. If it has moved for good, its links are now its target's. */
  requeue({ request, requeue: { url, redirects } }: Events["requeue"]): void {
    const status = url === request.url ? undefined : redirects?.at(-1)?.status;
    if (status && !request.auxiliary) this.meet(request, status === 301 || status === 308 ? "seen" : "missed");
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
}
