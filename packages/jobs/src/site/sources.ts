import { parseDate } from "@crawl/sitemap";
import { addressOf } from "../address.ts";
import { optionError } from "../errors.ts";
import type { AnySpiderOptions } from "../job.ts";
import type { SourceOptions } from "./options.ts";

/**
 * URLs that look like a sitemap's. It is only a first guess: a start page that turns out to be a sitemap is read as one
 * too.
 */
const SITEMAP_NAME = /^\/robots\.txt$|\.(?:xml|gz|rss|atom)$|sitemap[^/]*\.(?:txt|php|aspx?)$/i;

async function listedIn(file: string, warn: (message: string) => void): Promise<string[]> {
  const listed = await (await import("../input/url-list.ts")).readUrlList(file, warn);
  if (listed.length > 0) return listed;
  throw optionError(`--urls: there is no web address in ${file === "-" ? "stdin" : file}.`);
}

function withSince(
  since: SourceOptions["since"],
  filter: AnySpiderOptions["sitemapFilter"],
): AnySpiderOptions["sitemapFilter"] {
  if (since === undefined) return filter;
  const earliest = typeof since === "string" ? parseDate(since) : since.toJSON();
  if (!earliest) throw optionError(`--since: "${since}" is not a date. Write it as 2025-06-30 or 2025-06-30T12:00Z.`);
  const isWanted: typeof filter = (entry) => (entry.lastmod ?? earliest) >= earliest && (filter?.(entry) ?? true);
  // The checks compare two runs only if their options have the same JSON, so the filter's JSON must include the date.
  return Object.assign(isWanted, { toJSON: () => [earliest, filter] });
}

/** Turns a site's addresses into a spider's start URLs and sitemaps, added to those that it was given itself. */
export async function sourcesOf(
  { urls = [], urlsFile, from = "both", since }: SourceOptions,
  { startUrls = [], sitemapUrls = [], sitemapFilter, discoverSitemaps }: AnySpiderOptions,
  warn: (message: string) => void,
): Promise<AnySpiderOptions> {
  if (!["both", "sitemap", "links"].includes(from))
    throw optionError(`from must be "both", "sitemap" or "links", not "${from}".`);
  const typed = [urls].flat().map((url) => addressOf(String(url)));
  const all = typed.concat(urlsFile === undefined ? [] : await listedIn(urlsFile, warn));
  const isSitemap = (url: string): boolean =>
    from === "sitemap" || (from === "both" && SITEMAP_NAME.test(new URL(url).pathname));
  const pages = all.filter((url) => !isSitemap(url));
  const isListed = Array.isArray(startUrls);
  if (!isListed && pages.length > 0)
    throw optionError("Give urls, or startUrls that are read as the crawl goes, but not both.");
  return {
    startUrls: isListed ? [...pages, ...startUrls] : startUrls,
    sitemapUrls: [...all.filter(isSitemap), ...sitemapUrls],
    discoverSitemaps: discoverSitemaps ?? (from === "both" && isListed),
    sitemapFilter: withSince(since, sitemapFilter),
  };
}
