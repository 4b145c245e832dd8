import type { HttpOptions } from "@crawl/http";
import { parseDate, type SitemapEntry } from "@crawl/sitemap";
import type { SpiderOptions } from "@crawl/spider";
import { archiveOptions } from "./flags/archive.ts";
import { fileOptions } from "./flags/files.ts";
import type { CrawlFlags, LimitFlags, OutputFlags, PaceFlags, RequestFlags, StateFlags } from "./flags/groups.ts";
import { duplicateOptions } from "./flags/guards.ts";
import { loginOptions } from "./flags/login.ts";
import { type NightFlags, nightOptions } from "./flags/nights.ts";
import { renderOptions } from "./flags/render.ts";
import { over } from "./flags/values.ts";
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

const limitOptions = (flags: LimitFlags): SpiderOptions<unknown> => ({
  maxDepth: flags.depth,
  maxPages: flags.maxPages,
  maxItems: flags.maxItems,
  maxTimeMs: flags.maxTime,
  maxFailures: flags.maxFailures,
  maxOutageMs: flags.maxOutage,
});

function stateOptions(flags: StateFlags & NightFlags, own: SpiderOptions<unknown>): SpiderOptions<unknown> {
  const { redis: url, job } = flags;
  if ((url === undefined) !== (job === undefined)) throw usageError("--redis and --job go together.");
  return {
    redis: url === undefined || job === undefined ? undefined : { url, job },
    stateDir: flags.state,
    ...nightOptions(flags, own),
  };
}

const outputOptions = (flags: OutputFlags, own: SpiderOptions<unknown>): SpiderOptions<unknown> => ({
  output: flags.output,
  outputOptions: over(own.outputOptions, {
    indent: flags.indent,
    delimiter: flags.delimiter?.replace("\\t", "\t"),
    bom: flags.bom,
    escapeFormulas: flags.escapeFormulas ? undefined : false,
  }),
  maxFailureRate: flags.maxFailureRate,
});

/** All the flags that `site`, `run` and `audit` share, over the `own` options of a spider or a job. */
export const crawlOptions = (flags: CrawlFlags, own: SpiderOptions<unknown> = {}): SpiderOptions<unknown> => ({
  parser: flags.parser,
  charset: flags.charset,
  ...outputOptions(flags, own),
  ...stateOptions(flags, own),
  ...fileOptions(flags, own),
  ...archiveOptions(flags, own),
  ...loginOptions(flags, own),
  ...duplicateOptions(flags, own),
  ...limitOptions(flags),
  ...paceOptions(flags),
  ...renderOptions(flags, own),
  ...httpOptions(flags, own),
});

export function sinceFilter(since: string | undefined): ((entry: SitemapEntry) => boolean) | undefined {
  if (since === undefined) return undefined;
  const earliest = parseDate(since);
  if (!earliest) throw usageError(`--since: "${since}" is not a date. Write it as 2025-06-30 or 2025-06-30T12:00Z.`);
  return ({ lastmod = earliest }) => lastmod >= earliest;
}
