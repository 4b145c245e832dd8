import type { Extension, Page } from "@crawl/core";
import { fileFields as downloadFields } from "@crawl/files";
import { defineSpider } from "@crawl/spider";
import { crawl } from "../crawl.ts";
import { checkFileFlags } from "../flags/files.ts";
import type { CrawlFlags, ScopeFlags, SitemapFlags } from "../flags/groups.ts";
import { type ItemFlags, onlyItemFlags, readsJsonBody, recipeOf } from "../flags/items.ts";
import { addressOf } from "../input/address.ts";
import { itemOf, keysOf } from "../item.ts";
import { isFolder } from "../outputs.ts";
import { fileFields, pageReader } from "../reader.ts";
import { ReaderPool } from "../reader-pool.ts";
import { sinceFilter } from "../settings.ts";
import { fieldWatch } from "../terminal/field-watch.ts";
import { warn } from "../terminal/print.ts";
import { usageError } from "../usage-error.ts";

/** Only says what to try first: a start page that turns out to be a sitemap is read as one too. */
const SITEMAP_NAME = /^\/robots\.txt$|\.(?:xml|gz|rss|atom)$|sitemap[^/]*\.(?:txt|php|aspx?)$/i;

/** The command reads nothing but markup, so a large file of another type need not be downloaded. */
const markupOnly = (startMayBeSitemap: boolean): Extension => ({
  name: "markup-only",
  fetch: (request, next) =>
    next(request.auxiliary || (request.seed && startMayBeSitemap) ? request : { markupOnly: true, ...request }),
});

export async function site(
  given: string[],
  flags: CrawlFlags & ItemFlags & ScopeFlags & SitemapFlags,
): Promise<number> {
  const urls = await startUrlsOf(given, flags.urls);
  const { from, keep, field, each } = flags;
  const isSitemap = (url: string): boolean =>
    from === "sitemap" || (from === "both" && SITEMAP_NAME.test(new URL(url).pathname));
  const items = onlyItemFlags({ markdown: flags.output?.some(isFolder) || undefined, ...flags });
  const fileNames = fileFields(items);
  checkFileFlags(flags, fileNames);
  const readers = new ReaderPool(items, await pageReader(items), flags.threads);
  const fields = fieldWatch(items);
  // This function's text is part of an incremental crawl's recipe: any edit makes users fetch every page once more.
  async function parse(page: Page): Promise<unknown> {
    const isKept = !keep || keep.some((pattern) => pattern.test(page.url));
    const { content, links } = await readers.read(page, { content: isKept, links: from !== "sitemap" });
    page.foundLinks = links;
    if (content) fields.note(content);
    return content && itemOf(page, content, flags);
  }
  const spider = defineSpider<unknown>({
    startUrls: urls.filter((url) => !isSitemap(url)),
    sitemapUrls: urls.filter(isSitemap),
    discoverSitemaps: from === "both",
    sitemapFollow: flags.sitemapFollow,
    sitemapFilter: sinceFilter(flags.since),
    sitemapAlternateLinks: flags.alternates,
    allowDomains: flags.domain,
    allow: flags.allow,
    deny: flags.deny,
    rules: [{ handler: "parse", follow: from !== "sitemap" }],
    handlers: { parse },
    guards: true,
    // A --field named "depth" is content like any other.
    incremental: flags.incremental && { ignoreKeys: field || each ? [] : undefined },
    plugins: [
      readsJsonBody(flags) ? [] : markupOnly(from === "both" && !flags.urls),
      fields.plugin,
      fileNames.length > 0 ? downloadFields(fileNames) : [],
      { name: "readers", dispose: () => readers.close() },
    ],
  });
  const subject = new URL(urls[0] as string).host + (urls.length > 1 ? ` and ${urls.length - 1} more` : "");
  // A run with no changes, or only gone pages, has too few keys for the queries that read other runs' tables.
  const columns = flags.incremental ? [...new Set([...keysOf(items), "change"])] : undefined;
  return crawl(spider, flags, { subject, keep, columns, recipe: recipeOf(items, keep) });
}

async function startUrlsOf(given: string[], list: string | undefined): Promise<string[]> {
  const readsStdin = given.includes("-") || (given.length === 0 && !process.stdin.isTTY);
  const path = list ?? (readsStdin ? "-" : undefined);
  const listed = path === undefined ? [] : await (await import("../input/url-list.ts")).readUrlList(path, warn);
  if (list !== undefined && listed.length === 0)
    throw usageError(`--urls: there is no web address in ${list === "-" ? "stdin" : list}.`);
  const urls = given
    .filter((text) => text !== "-")
    .map(addressOf)
    .concat(listed);
  if (urls.length === 0) throw usageError("Give the address of a site, as in: crawl example.com. See crawl --help.");
  return urls;
}
