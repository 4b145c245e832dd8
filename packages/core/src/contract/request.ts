/** A value that survives `JSON.stringify` unchanged. */
export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

/**
 * What travels with a request. It must be JSON. Add your own keys by declaration merging:
 *
 * ```ts
 * declare module "@crawl/core" {
 *   interface RequestMeta { category?: string }
 * }
 * ```
 */
export interface RequestMeta {
  /** Whether link rules take this page's links. Default: only for start pages. */
  follow?: boolean;
  /** The link that led here, if a link rule found it. */
  link?: { text: string; nofollow: boolean };
}

/** What can be set on a request besides its URL. */
export interface RequestOptions {
  /** Default: GET. */
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** The bytes to send for `body`, as base64. Default: `body` in UTF-8. */
  bodyBase64?: string;
  /** A body to send as JSON. The method is then POST by default. */
  json?: unknown;
  /** A body to send as a URL-encoded form, in which an array repeats its name. The method is then POST by default. */
  form?: Record<string, FormValue | readonly FormValue[]> | URLSearchParams;
  /** The name of the handler that gets the page, or `null` for none. Default: `"parse"`. */
  handler?: string | null;
  /** The name of the error handler that is called if the request is given up on. */
  errorHandler?: string;
  /** Higher goes first. Default: 0. */
  priority?: number;
  /** Replaces the de-duplication key, which is otherwise the method, canonical URL, body and session. */
  key?: string;
  /** `false` fetches the request even if its key was seen. */
  dedupe?: boolean;
  /** The name of the cookie jar to use; `""` is the common one. Default: that of the page that follows it. */
  session?: string;
  /** Statuses that go to the handler instead of failing or being followed; `true` for all but redirects. */
  handleStatuses?: readonly number[] | boolean;
  /** Overrides the number of retries. */
  retries?: number;
  /** Overrides the size limit, which applies after decompression. */
  maxBytes?: number;
  /** Cuts a body at the size limit instead of failing. */
  truncate?: boolean;
  /** Gives the body as `page.stream`. The timeout then measures silence, not the whole download. */
  stream?: boolean;
  /** Leaves a large body unread unless it is HTML or XML. Default: only if there is no handler. */
  markupOnly?: boolean;
  meta?: RequestMeta | (RequestMeta & Record<string, unknown>);
}

type FormValue = string | number | boolean | null | undefined;

/** A request as it is asked for, with what plugins need besides. The URL may be relative to the page that follows it. */
export interface RequestInit extends RequestOptions {
  url: string;
  /** Default: one more than the page that follows it. */
  depth?: number;
  /** The URL of the page or sitemap that led here. */
  from?: string;
  /**
   * Marks a request that only discovers others, such as a sitemap. It may be on any host, adds no depth, runs no
   * `extract` hook, and counts as neither a page nor a failed URL.
   */
  auxiliary?: boolean;
  /**
   * Marks something that a page refers to, such as an image or a link to another site. It is auxiliary, and so may be
   * on any host, but its failure counts, and it is still fetched when the quota of pages or items is used up.
   */
  resource?: boolean;
  /**
   * Marks work that waits in the queue but fetches nothing: when its turn comes, its handler gets an empty page. It is
   * auxiliary, and meets no `fetch` hook. With `after`, it runs once other requests have finished, even across a kill.
   */
  task?: boolean;
  /**
   * Marks a page whose items from the last run are out of date, though the page itself may be the same: say, one of its
   * files has now been downloaded. An incremental crawl fetches it in full, and gives its items as changed.
   */
  outdated?: boolean;
  /** The URL under which it is de-duplicated, until it is redirected. The server still gets `url`. */
  sameAs?: string;
  /**
   * The name of a group that this request belongs to. Requests that come `after` the group wait until all its members
   * have finished, so whatever those lead to is queued first. Start URLs and pages' links wait for two groups: their
   * hostname, with or without `www.`, and `"*"`.
   */
  precedes?: string;
  /**
   * The `precedes` groups that it waits for. Only requests that are queued before it, or along with it, can hold it
   * back.
   */
  after?: readonly string[];
  /** Marks a start URL: its host joins the scope, as does the host that it redirects to. */
  seed?: boolean;
  /** Brings the URL's host into a scope that was not limited to named domains. */
  widensScope?: boolean;
}

/** A request in the frontier. It is JSON, so that it can be stored and shared. */
export interface Request extends RequestInit {
  /** Unique within the crawl, and the same on every retry and redirect hop. */
  id: string;
  depth: number;
  meta: RequestMeta;
  /** For `admit` hooks only: what followed `#` in the URL as it was asked for. */
  fragment?: string;
  /** For a `fetch` hook to set: whether a body with these headers is read whole in spite of `markupOnly`. */
  wantsBody?: (headers: Record<string, string | undefined>) => boolean;
  /** How often it has been retried. */
  retried?: number;
  /** The hops so far, oldest first: each URL that redirected, with its method and status. */
  redirects?: readonly { url: string; method: string; status: number }[];
}

/** What `follow` and `run` take: URLs, or objects with a `url`, such as extracted links. */
export type Target = string | URL | RequestInit;

/** Start URLs. An iterable other than an array or a set is read as the crawl goes, and again when it resumes. */
export type StartUrls = Target | Iterable<Target> | AsyncIterable<Target>;
