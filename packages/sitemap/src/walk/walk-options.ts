import { unescape as percentDecode } from "node:querystring";
import manifest from "../../package.json" with { type: "json" };
import type { SitemapWarning } from "../entry.ts";
import { listOf } from "../options.ts";
import type { Fetch } from "./download.ts";

type Pattern = string | RegExp | ((url: string) => boolean) | { matches: (url: string) => boolean };

/** The options of `walkSitemaps`. */
export interface WalkOptions {
  /** It must follow redirects. Default: the global `fetch`. */
  fetch?: Fetch;
  /** Those named like a credential go only to the origins started from. Default: a `User-Agent` that names Crawl. */
  headers?: Record<string, string> | Headers;
  /** Ends the walk, which throws the signal's reason. Default: none. */
  signal?: AbortSignal;
  /** Hears of each document that is damaged, missing or no sitemap. Default: `process.emitWarning`. */
  onWarning?: (warning: SitemapWarning) => void;
  /** Hears of each sitemap that was read, even an empty one, with how many of each it lists. Default: none. */
  onSitemap?: (sitemap: { url: string; pages: number; sitemaps: number }) => void;
  /** Which children of an index are read. A string is read as a RegExp, and searched in the URL. Default: all. */
  follow?: Pattern | readonly Pattern[];
  /** How long a server may be silent. Default: 30,000. */
  timeoutMs?: number;
  /** How often a network error or a status such as 503 is retried. Default: 2. */
  retries?: number;
  /** The size limit of one sitemap, after decompression. Default: 256 MiB. */
  maxBytes?: number;
  /** How deep indexes may nest. Default: 10. */
  maxIndexDepth?: number;
}

/** Compiles `follow`. */
export function matcher(follow: WalkOptions["follow"]): (url: string) => boolean {
  const tests = listOf(follow).map((pattern): ((url: string) => boolean) => {
    if (typeof pattern === "function") return pattern;
    if (typeof pattern === "object" && "matches" in pattern) return (url) => pattern.matches(url);
    const regExp = new RegExp(pattern);
    return (url) => url.search(regExp) >= 0;
  });
  return (url) => tests.length === 0 || tests.some((test) => test(url));
}

const CREDENTIAL = /auth|cookie|token|key|secret|session|password/i;

/** Gives the headers for a URL. A sitemap may point at any host, which must not get the user's credentials. */
export function headersFor(
  given: WalkOptions["headers"],
  starts: readonly (string | URL)[],
): (url: string) => Record<string, string> {
  const all = { "user-agent": `crawl-sitemap/${manifest.version}`, ...Object.fromEntries(new Headers(given)) };
  const harmless = Object.fromEntries(Object.entries(all).filter(([name]) => !CREDENTIAL.test(name)));
  const byOrigin = new Map<string, Record<string, string>>();
  for (const { origin, username, password } of starts.map((start) => new URL(start))) {
    const authorization = `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString("base64")}`;
    byOrigin.set(origin, username || password ? { authorization, ...all } : (byOrigin.get(origin) ?? all));
  }
  return (url) => ({ ...(byOrigin.get(new URL(url).origin) ?? harmless) });
}
