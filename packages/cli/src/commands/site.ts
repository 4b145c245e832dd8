import { defineSite, type SiteOptions } from "@crawl/jobs";
import type { Spider } from "@crawl/spider";
import { crawl } from "../crawl.ts";
import { addressesAfterReplay } from "../flags/archive.ts";
import type { CrawlFlags, ScopeFlags, SitemapFlags } from "../flags/groups.ts";
import { type ItemFlags, itemOptions } from "../flags/items.ts";
import type { SaveFlags } from "../flags/plugins.ts";
import { usageError } from "../usage-error.ts";

type Flags = CrawlFlags & ItemFlags & SaveFlags & ScopeFlags & SitemapFlags;

export async function site(typed: string[], flags: Flags): Promise<number> {
  const given = [...typed, ...addressesAfterReplay(flags)];
  const needsAddress = !flags.replay && !flags.offline;
  const readsStdin = given.includes("-") || (given.length === 0 && needsAddress && !process.stdin.isTTY);
  const urls = given.filter((text) => text !== "-");
  const urlsFile = flags.urls ?? (readsStdin ? "-" : undefined);
  const noAddress = usageError("Give the address of a site, as in: crawl example.com. See crawl --help.");
  if (urls.length === 0 && urlsFile === undefined && needsAddress) throw noAddress;
  const options: SiteOptions = {
    urls: urls.length > 0 ? urls : undefined,
    urlsFile,
    baseUrl: flags.baseUrl,
    from: flags.from === "both" ? undefined : flags.from,
    allowDomains: flags.domain,
    allow: flags.allow,
    deny: flags.deny,
    keep: flags.keep,
    since: flags.since,
    sitemapFollow: flags.sitemapFollow,
    sitemapAlternateLinks: flags.alternates,
    ...itemOptions(flags),
    repair: flags.repair,
    threads: flags.threads,
  };
  if (flags.saveJob !== undefined) return (await import("../save/save-job.ts")).saveJob("defineSite", options, flags);
  return crawl(defineSite<unknown>(options) as Spider<unknown>, flags).catch((error: Error) => {
    // Under cron stdin is empty, and nobody meant it as a list.
    throw flags.urls === undefined && /no web address in stdin/.test(error.message) ? noAddress : error;
  });
}
