import { setTimeout as sleep } from "node:timers/promises";
import type { Extension, Request, RequestMeta, Response } from "@crawl/core";
import { LoginPages } from "./login-pages.ts";

/** The hops of one request of a log-in. */
export interface Exchange {
  hops: { request: Request; response: Response }[];
  /** A rendered page asked for it, and a page's own requests are not paced. */
  isSubrequest?: boolean;
}

const nameOf = (cookie: string): string => cookie.split("=")[0]?.trim() ?? "";

/**
 * A plugin between the cookie jar and the cache. It records each hop of a log-in, and keeps old cookies from replacing
 * new ones.
 */
export class LoginTraffic {
  readonly loginPages = new LoginPages();
  /** A log-in's own requests, known by their `meta`, which every hop shares. */
  readonly exchanges = new WeakMap<RequestMeta, Exchange>();
  /** The other sites that the user was told get the values. */
  readonly announcedHosts = new Set<string>();
  /** For each of the crawl's requests, a function that tells whether a log-in has begun since it was sent. */
  readonly outdated = new WeakMap<RequestMeta, () => Promise<boolean>>();
  readonly #sessionCookies = new Set<string>();
  readonly #delayMs: number;
  #lastSentAt = -Infinity;

  constructor(delayMs = 0) {
    this.#delayMs = delayMs;
  }

  /** Notes cookies that a log-in has set, which an older answer must not replace. */
  protect(lines: readonly string[]): void {
    for (const line of lines) this.#sessionCookies.add(nameOf(line));
  }

  readonly plugin: Extension = {
    name: "login-cookies",
    stage: "prepare",
    fetch: async (request, next, { signal }) => {
      const exchange = this.exchanges.get(request.meta);
      if (exchange && !exchange.isSubrequest) await this.#beforeSending(request, signal);
      const response = await next(request);
      if (!("status" in response)) return response;
      const lines = response.headers["set-cookie"]?.split("\n") ?? [];
      if (exchange) {
        exchange.hops.push({ request, response });
        this.protect(lines);
        return response;
      }
      // An answer from the cache (it has no latency) or from before the last log-in must not set the session's
      // cookies.
      if (lines.length === 0 || (response.latencyMs !== undefined && !(await this.outdated.get(request.meta)?.())))
        return response;
      const kept = lines.filter((line) => !this.#sessionCookies.has(nameOf(line)));
      return { ...response, headers: { ...response.headers, "set-cookie": kept.join("\n") || undefined } };
    },
  };

  async #beforeSending({ url, body, redirects }: Request, signal: AbortSignal): Promise<void> {
    const [from, to] = [new URL(redirects?.at(-1)?.url ?? url), new URL(url)];
    // A 307 or 308 repeats the body.
    if (body && from.origin !== to.origin && (to.protocol !== "https:" || from.hostname !== to.hostname)) {
      const message = `${from.origin} redirects the log-in's values to ${to.origin}, where they are not sent`;
      throw Object.assign(new Error(message), { code: "CRAWL_LOGIN" });
    }
    const waitMs = this.#lastSentAt + this.#delayMs - performance.now();
    if (waitMs > 0) await sleep(waitMs, undefined, { signal });
    this.#lastSentAt = performance.now();
  }
}
