import type { RequestInit, Response } from "@crawl/core";
import type { FormOptions } from "@crawl/html";

/** What is filled in, by the controls' names. The value `env:NAME` is read from the environment. */
export type LoginFields = NonNullable<FormOptions["fields"]>;

/** What a log-in function is given. Addresses may be relative to the first start URL. */
export interface LoginSession {
  /** Fetches at once, past the cache, and follows redirects. The crawl gets the cookies that are set. */
  fetch: (request: string | RequestInit) => Promise<Response>;
  /** Does all that `{ url, fields }` would, and gives the page that it ends on. */
  submit: (url: string, fields: LoginFields) => Promise<Response>;
}

/**
 * A log-in page and what to fill in, or a function that signs in and throws if it cannot. The function may return the
 * address that the site redirects to once a session has lapsed.
 */
export type Login = { url: string | URL; fields: LoginFields } | ((session: LoginSession) => unknown);
