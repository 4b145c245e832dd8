import type { Request, RequestOptions, Target } from "./request.ts";

/** A server's answer. Properties that a plugin adds, by declaration merging, appear on the page too. */
export interface Response {
  /** The URL that answered, after redirects. */
  url: string;
  status: number;
  /** Names are in lower case. Repeated headers are joined with ", "; `set-cookie` and `x-robots-tag` with newlines. */
  headers: Record<string, string | undefined>;
  /** The content, decompressed. Empty if it was streamed or left unread. */
  body: Uint8Array;
  /** The content, if the request asked for a stream. Any plugin that drops the response calls `cancel`. */
  stream?: AsyncIterable<Uint8Array> & { cancel: () => void };
  /** From sending the request to the arrival of the headers. */
  latencyMs?: number;
  /** How long its host is to be left alone. */
  holdMs?: number;
}

/** Leaves a request out, with a reason that the user sees. */
export interface Skip {
  skip: string;
  /** The page is known to be fine without being handled, so a crawl of only such pages has not failed. */
  satisfied?: boolean;
}

/** What a reason for skipping means for the crawl's result. */
export interface SkipMeaning {
  /** The user asked for it, so a crawl that only such skips left empty has not failed. */
  chosen?: boolean;
  /** The name of a limit that cut the crawl here. It becomes the `reason` of a completed crawl. */
  limit?: string;
}

/** Puts a request back, perhaps changed: a redirect hop or a retry. */
export interface Requeue {
  requeue: Request;
  /** How long this request waits. */
  delayMs?: number;
  /** How long its whole host waits. */
  holdMs?: number;
}

/** What the `fetch` hook gives. Tell them apart with `"status" in fetched`. To fail the request, throw. */
export type Fetched = Response | Skip | Requeue;

/** Queues requests. `undefined` is ignored, so the result of a selector can be passed as it is. */
export type Follow = (targets: Target | Iterable<Target | undefined> | undefined, options?: RequestOptions) => void;

/** What a handler gets. */
export interface Page extends Response {
  request: Request;
  follow: Follow;
  /** Reports URLs that were found here and left out. With `exclude`, no other route brings them back. */
  skip: (urls: readonly string[], reason: string, options?: { exclude?: boolean }) => void;
  /**
   * A short cut for a plugin that follows many links. If a plain GET of this URL was queued before, and every plugin is
   * `newLinksOnly`, it counts a duplicate and gives true. Otherwise, follow or skip the URL as usual.
   */
  skipIfQueued?: (url: string) => boolean;
  /** Hands what was followed and skipped so far to the frontier. Await it between batches of a long list. */
  flush: () => Promise<void>;
  /**
   * Set by an `extract` hook when other pages decide whether this one gives items, so this crawl may fetch it again. A
   * plugin that remembers pages must not yet record it as gone, or skip it as unchanged in the next run.
   */
  provisional?: boolean;
}

/** A request that was given up on. */
export interface Failure {
  /** As it was queued. Where any redirects led is `request.url`. */
  url: string;
  request: Request;
  /** The status code or the error, in words. */
  reason: string;
  /** The answer, if there was one. */
  response?: Response;
  /** What was thrown, if anything was. */
  error?: unknown;
  /** Whether it counts as a failed URL: a page or a resource does, any other auxiliary request does not. */
  counted?: boolean;
  /**
   * A later crawl would fail in the same way: a 4xx other than 408 and 429, or an error thrown with `permanent: true`.
   */
  permanent?: boolean;
}

export type Awaitable<T> = T | Promise<T>;

// biome-ignore lint/suspicious/noConfusingVoidType: a callback with no return statement must fit
export type Nothing = undefined | void;

/** An item, several, or none; at once, promised or generated. */
export type Yield<Item> = Awaitable<Item | Iterable<Item> | AsyncIterable<Item> | null | Nothing>;

/** Turns a page into items. They count only if it does not throw. */
export type Handler<Item, P = Page> = (page: P) => Yield<Item>;

/** Hears of a request that was given up on. The URL counts as failed whatever it returns. */
export type ErrorHandler<Item> = (failure: Failure & { follow: Follow }) => Yield<Item>;
