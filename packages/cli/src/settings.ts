import type { HttpOptions } from "@crawl/http";
import { parseDate, type SitemapEntry } from "@crawl/sitemap";
import type { SpiderOptions } from "@crawl/spider";
import type { LimitFlags, PaceFlags, RequestFlags, StateFlags } from "./flags/groups.ts";
import { usageError } from "./usage-error.ts";

// Flags as the library's options. A flag that was not given is `undefined`, which leaves a spider's own setting alone.

export const httpOptions = (flags: RequestFlags, own: HttpOptions = {}): HttpOptions => ({
  userAgent: flags.userAgent,
  headers: flags.header && { ...own.headers, ...Object.fromEntries(flags.header) },
  proxy: flags.proxy,
  timeoutMs: flags.timeout,
  retries: flags.retries,
  maxRedirects: flags.maxRedirects,
  maxBytes: flags.maxBytes,
  cookies: flags.cookies === false ? false : undefined,
  cookieFile: flags.cookies === false ? undefined : flags.cookies,
  cacheDir: flags.cache,
  http2: flags.http2,
  tls: flags.insecure ? { ...own.tls, rejectUnauthorized: false } : undefined,
  allowPrivate: flags.allowPrivate,
});

export const paceOptions = (flags: PaceFlags): SpiderOptions<unknown> => ({
  concurrency: flags.concurrency,
  perHost: flags.perHost,
  delayMs: flags.delay,
  autoThrottle: flags.autoThrottle,
  obeyRobots: flags.robots ? undefined : false,
  productToken: flags.productToken,
});

export const limitOptions = (flags: LimitFlags): SpiderOptions<unknown> => ({
  maxDepth: flags.depth,
  maxPages: flags.maxPages,
  maxItems: flags.maxItems,
  maxTimeMs: flags.maxTime,
  maxFailures: flags.maxFailures,
  maxOutageMs: flags.maxOutage,
});

export function stateOptions(flags: StateFlags, own: SpiderOptions<unknown>, recipe: string): SpiderOptions<unknown> {
  const wanted = own.incremental || flags.incremental;
  if (!wanted && flags.maxAge !== undefined) throw usageError("--max-age has no effect without --incremental.");
  const { maxAgeMs, ignoreKeys, recipe: ownRecipe = "" } = typeof wanted === "object" ? wanted : {};
  const { redis: url, job } = flags;
  if ((url === undefined) !== (job === undefined)) throw usageError("--redis and --job go together.");
  return {
    redis: url === undefined || job === undefined ? undefined : { url, job },
    stateDir: flags.state,
    incremental: wanted && { maxAgeMs: flags.maxAge ?? maxAgeMs, ignoreKeys, recipe: recipe + ownRecipe },
  };
}

export function sinceFilter(since: string | undefined): ((entry: SitemapEntry) => boolean) | undefined {
  if (since === undefined) return undefined;
  const earliest = parseDate(since);
  if (!earliest) throw usageError(`--since: "${since}" is not a date. Write it as 2025-06-30 or 2025-06-30T12:00Z.`);
  return ({ lastmod = earliest }) => lastmod >= earliest;
}
