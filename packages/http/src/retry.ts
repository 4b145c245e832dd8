import type { Extension, Request, Requeue, Response } from "@crawl/core";
import { checkAtLeast, codeOf, httpError } from "./errors.ts";

export interface RetryOptions {
  /** How often a request is tried again. Default: 2. */
  retries?: number;
  /** The wait before the first retry. It doubles each time, and varies by a quarter either way. Default: 500. */
  retryDelayMs?: number;
  /** The longest wait, whatever Retry-After asks for. Default: 120,000. */
  maxRetryDelayMs?: number;
  /** Default: 408, 429, 500, 502, 503, 504, 522 and 524. */
  retryStatuses?: readonly number[];
  /** Recognises a ban page, which is then retried like a 429 and in the end fails. Default: none. */
  isBlocked?: (response: Response, request: Request) => boolean | Promise<boolean>;
}

const STATUSES = [408, 429, 500, 502, 503, 504, 522, 524];
const NETWORK_ERROR = /^(?:ECONN\w+|ETIMEDOUT|E(?:HOST|NET)\w+|EADDRNOTAVAIL|ENOTFOUND|EAI_AGAIN|E[MN]FILE|EPROXY)$/;
/** A handler throws an error with this code to have its page fetched again, as `page.retry` does. */
const ASKED_BY_HANDLER = "CRAWL_RETRY";

/** Turns a temporary failure into a requeue. The frontier does the waiting, so no slot sleeps. */
export function retry(options: RetryOptions): Extension {
  const { retries = 2, retryDelayMs = 500, maxRetryDelayMs = 120_000, retryStatuses = STATUSES, isBlocked } = options;
  checkAtLeast(0, { retries, retryDelayMs, maxRetryDelayMs });

  function again(request: Request): Requeue | undefined {
    const tried = request.retried ?? 0;
    if (tried >= (request.retries ?? retries)) return undefined;
    const delayMs = Math.min(retryDelayMs * 2 ** tried * (0.75 + Math.random() / 2), maxRetryDelayMs);
    return { requeue: { ...request, retried: tried + 1 }, delayMs };
  }

  return {
    name: "retry",
    stage: "flow",
    async fetch(request, next) {
      const response = await next(request);
      if (!("status" in response)) return response;
      const blocked = isBlocked !== undefined && (await isBlocked(response, request));
      if (!blocked && !retryStatuses.includes(response.status)) return response;
      const askedMs = Math.min(retryAfterMs(response), maxRetryDelayMs);
      const requeue = again(request);
      const holdsHost = blocked || askedMs > 0 || response.status === 429 || response.status === 503;
      if (!requeue && !blocked) return { ...response, holdMs: askedMs || (response.status === 429 ? retryDelayMs : 0) };
      response.stream?.cancel();
      if (!requeue)
        throw httpError("CRAWL_BLOCKED", `The site blocked the request (HTTP ${response.status}, by isBlocked)`);
      return holdsHost ? { requeue: requeue.requeue, holdMs: askedMs || requeue.delayMs } : requeue;
    },
    recover(error, request) {
      const code = codeOf(error);
      return NETWORK_ERROR.test(code) || code === ASKED_BY_HANDLER ? again(request) : undefined;
    },
  };
}

/** A date is read against the server's own clock, which may not be ours. */
function retryAfterMs({ headers }: Response): number {
  const value = headers["retry-after"]?.trim() ?? "";
  const waitMs = /^[\d.]+(?:,|$)/.test(value)
    ? Number.parseFloat(value) * 1000
    : parseHttpDate(value) - (parseHttpDate(headers.date ?? "") || Date.now());
  return Math.max(waitMs || 0, 0);
}

/** HTTP's dates are in GMT, but `Date.parse` reads one that names no zone, such as asctime's, as local time. */
function parseHttpDate(text: string): number {
  const hasZone = /:\d\d.*(?:[a-z]|[+-]\d\d:?\d\d)/i.test(text);
  return Date.parse(hasZone ? text : text + (/\dT\d/.test(text) ? "Z" : " GMT"));
}
