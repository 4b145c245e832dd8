import { isOffline } from "../plugins/archive.ts";
import { optionError } from "./option-error.ts";
import type { AnyOptions } from "./options.ts";
import { isIterable } from "./start-urls.ts";

export const NOTHING_TO_START_FROM =
  "A spider needs something to start from: give it startUrls or sitemapUrls, or a plugin that adds seeds.";

// Every option's name. `satisfies` makes the compiler report one that is missing here.
const KNOWN = {
  name: 1,
  startUrls: 1,
  sitemapUrls: 1,
  discoverSitemaps: 1,
  sitemapFollow: 1,
  sitemapFilter: 1,
  sitemapAlternateLinks: 1,
  sitemapMaxBytes: 1,
  sitemapMaxIndexDepth: 1,
  rules: 1,
  guards: 1,
  canonicalOnly: 1,
  skipNoindex: 1,
  writeSitemap: 1,
  handlers: 1,
  errorHandlers: 1,
  schema: 1,
  parser: 1,
  charset: 1,
  plugins: 1,
  handleStatuses: 1,
  autoThrottle: 1,
  obeyRobots: 1,
  productToken: 1,
  stateDir: 1,
  incremental: 1,
  snapshot: 1,
  checks: 1,
  accept: 1,
  files: 1,
  login: 1,
  redis: 1,
  render: 1,
  logger: 1,
  collect: 1,
  handleSignals: 1,
  signal: 1,
  allowDomains: 1,
  allow: 1,
  deny: 1,
  concurrency: 1,
  perHost: 1,
  delayMs: 1,
  maxPages: 1,
  maxItems: 1,
  maxDepth: 1,
  maxTimeMs: 1,
  maxFailures: 1,
  maxFailureRate: 1,
  output: 1,
  outputOptions: 1,
  cookies: 1,
  cookieFile: 1,
  cacheDir: 1,
  offline: 1,
  warc: 1,
  replay: 1,
  assets: 1,
  mirror: 1,
  timeoutMs: 1,
  maxBytes: 1,
  maxHeaderBytes: 1,
  maxUrlLength: 1,
  http2: 1,
  tls: 1,
  allowPrivate: 1,
  lookup: 1,
  userAgent: 1,
  headers: 1,
  referer: 1,
  maxRedirects: 1,
  metaRefresh: 1,
  retries: 1,
  retryDelayMs: 1,
  maxRetryDelayMs: 1,
  retryStatuses: 1,
  isBlocked: 1,
  maxOutageMs: 1,
  proxy: 1,
  onStart: 1,
  onItem: 1,
  onError: 1,
  onClose: 1,
} satisfies Record<keyof AnyOptions<unknown>, 1>;

/** A mistyped limit or delay would otherwise be ignored without a word. */
export function checkOptions<Item>(options: AnyOptions<Item>): void {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(KNOWN, name));
  if (unknown !== undefined) {
    const stem = unknown.replaceAll("_", "").toLowerCase().slice(0, 5);
    const similar = Object.keys(KNOWN).filter((name) => name.toLowerCase().includes(stem));
    throw optionError(
      `A spider has no option "${unknown}".${similar.length > 0 ? ` Did you mean ${similar.join(" or ")}?` : ""}`,
    );
  }
  for (const name of ["sitemapUrls", "rules", "plugins"] as const) {
    if (!Array.isArray(options[name] ?? [])) throw optionError(`A spider's ${name} must be an array.`);
  }
  const { startUrls = [], schema } = options;
  if (typeof startUrls !== "function" && !isIterable(startUrls))
    throw optionError("A spider's startUrls must be an array, another iterable, or a function that gives one.");
  if (schema !== undefined && typeof schema?.["~standard"]?.validate !== "function")
    throw optionError("A spider's schema must be a Standard Schema, such as one of zod, valibot or arktype.");
  const maySeed = options.plugins?.flat().some((plugin) => plugin?.setup || plugin?.beforeCrawl || plugin?.idle);
  if (
    Array.isArray(startUrls) &&
    startUrls.length === 0 &&
    !options.sitemapUrls?.length &&
    !maySeed &&
    !isOffline(options)
  ) {
    throw optionError(NOTHING_TO_START_FROM);
  }
}
