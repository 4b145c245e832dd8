import { type SiteOptions, scrape, search } from "@crawl/jobs";

type FetchOption =
  | "autoThrottle"
  | "cacheDir"
  | "charset"
  | "concurrency"
  | "cookies"
  | "delayMs"
  | "http2"
  | "logger"
  | "lookup"
  | "maxBytes"
  | "maxRedirects"
  | "obeyRobots"
  | "parser"
  | "perHost"
  | "plugins"
  | "productToken"
  | "proxy"
  | "render"
  | "retries"
  | "timeoutMs"
  | "tls"
  | "userAgent";

/** What the operator allows an agent, beside a spider's options for how pages are fetched. */
export interface McpOptions extends Pick<SiteOptions, FetchOption> {
  /** A crawl's SQLite file, which adds the tool `search`. Default: none. */
  index?: string;
  /** Whether private addresses may be connected to. Default: false, wherever a call starts. */
  allowPrivate?: boolean;
  /** The sites that get `headers` and the cookies of `cookieFile`, such as `https://wiki.example.com`. Default: none. */
  origins?: readonly string[];
  /** Sent to `origins` alone. Default: none. */
  headers?: Record<string, string>;
  /** A cookies.txt, whose cookies go to `origins` alone. Default: none. */
  cookieFile?: string;
  /** The length of one answer. A longer one comes in parts. Default: 20,000. */
  maxChars?: number;
  /** The most pages that one call may fetch. Default: 200. */
  maxPages?: number;
  /** The time for one call. Default: 50,000, since clients usually give up after a minute. */
  maxTimeMs?: number;
}

export const optionError = (message: string): Error => Object.assign(new Error(message), { code: "CRAWL_BAD_OPTION" });

export function checkLimits({ maxChars, maxPages, maxTimeMs }: McpOptions): void {
  const limits = { maxChars: [maxChars, 1000], maxPages: [maxPages, 1], maxTimeMs: [maxTimeMs, 1] } as const;
  for (const [name, [value, least]] of Object.entries(limits))
    if (value !== undefined && !(value >= least && value < 2 ** 31))
      throw optionError(`${name} must be from ${least} to ${2 ** 31 - 1}, not ${value}.`);
}

/** Tries the options on an empty page in hand, so that the operator hears of a wrong one now, and not the agent later. */
export async function checkAtStart({ index, origins, maxChars, ...options }: McpOptions): Promise<void> {
  if (index !== undefined) await search(index, "crawl", { limit: 1 });
  const logger = { debug() {}, info() {}, warn() {} };
  // With any plugin, the page goes through a whole crawl, which reads every option.
  const plugins = [{ name: "check" }];
  await scrape({ url: "https://check.invalid/", body: "" }, { ...options, render: false, logger, plugins });
}
