import type { Extension, Wire } from "@crawl/core";
import { cache } from "./cache/cache.ts";
import { cookies } from "./cookies/cookies.ts";
import { httpError } from "./errors.ts";
import { type HeaderOptions, headers } from "./headers.ts";
import { type OutageOptions, outage } from "./outage/outage.ts";
import { type ProxyOptions, proxy } from "./proxy.ts";
import { type RedirectOptions, redirect } from "./redirect.ts";
import { type RetryOptions, retry } from "./retry.ts";
import { type TransportOptions, transport } from "./transport/transport.ts";

declare module "@crawl/core" {
  interface RequestOptions {
    /** The URL of the proxy for this request, or `false` for none. Default: as `http()` was told. */
    proxy?: string | false;
    /** `false` keeps the request and its redirects from being replayed from `cacheDir`, or written to it. */
    cache?: boolean;
    /** Leaves a gzip file, such as a `.tar.gz`, compressed if it is sent with `Content-Encoding: gzip`. Default: false. */
    keepArchive?: boolean;
  }
  interface Provides {
    /** What stands between the transport and the network, the first outermost. Declare them on the plugin, not in its `setup`. */
    wires: Record<string, Wire>;
    /** Lists of what can be had without the network, with its Content-Type. A spider with no start URL reads the pages. */
    storedPages: Record<string, () => AsyncIterable<{ url: string; type: string }>>;
  }
  interface Response {
    /** For a plugin that answers with a redirect: options for the next request, such as a method and a body. JSON. */
    hop?: RequestOptions;
  }
  interface Events<Item> {
    /**
     * Send it to put Set-Cookie `lines` in a session's jar, as if `url` had answered with them. `waitFor` is given a
     * promise that settles once they are stored.
     */
    setCookies: { url: string; lines: string[]; session?: string; waitFor: (stored: Promise<void>) => void };
  }
}

export interface HttpOptions
  extends TransportOptions,
    HeaderOptions,
    RedirectOptions,
    RetryOptions,
    OutageOptions,
    ProxyOptions {
  /** Whether cookies are kept and sent back. Default: true. */
  cookies?: boolean;
  /** A cookies.txt, as curl and browsers' extensions write it, whose cookies begin the common session. Default: none. */
  cookieFile?: string;
  /** A folder in which responses are kept, and from which later runs replay them. Default: none. */
  cacheDir?: string;
  /** Answers from `cacheDir` alone. A URL that it lacks is skipped as `not-cached`. Default: false. */
  offline?: boolean;
}

/**
 * The plugins that speak HTTP, one for each concern. To replace one, filter it out by its name.
 *
 * ```ts
 * engine.use(http({ retries: 5, headers: { "accept-language": "de" } }));
 * ```
 */
export function http(options: HttpOptions = {}): Extension[] {
  if (options.cookies === false && options.cookieFile !== undefined)
    throw httpError("CRAWL_BAD_OPTION", "A cookie file (cookieFile, --cookies) is of no use with cookies turned off.");
  if (options.offline && options.cacheDir === undefined)
    throw httpError("CRAWL_BAD_OPTION", "--offline (offline) needs a cache to answer from: --cache DIR, or cacheDir.");
  return [
    ...(options.maxOutageMs === undefined ? [] : [outage(options.maxOutageMs, options)]),
    redirect(options),
    retry(options),
    headers(options),
    ...(options.cookies === false ? [] : [cookies(options.cookieFile)]),
    proxy(options),
    ...(options.cacheDir === undefined ? [] : [cache(options.cacheDir, options)]),
    transport(options),
  ];
}
