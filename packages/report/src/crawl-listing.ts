import type { CrawlLog } from "./crawl-log.ts";
import { type LinkLog, listed, type Referrers, shortText } from "./link-log.ts";
import { type Group, Listing } from "./page/listing.ts";
import { formatCount } from "./units.ts";

const BROKEN: Group = {
  name: "Broken links",
  tone: "error",
  why: "These URLs could not be fetched.",
  how: "Correct or remove the links on the referring pages, or redirect the address.",
};
const LISTED: Group = {
  name: "Sitemap URLs with problems",
  tone: "warning",
  why: "A sitemap offers search engines addresses that they cannot index.",
  how: "List the final, indexable address, or take the entry out.",
};
const REDIRECTS: Group = {
  name: "Redirect chains",
  tone: "warning",
  why: "Each hop delays the page.",
  how: "Link straight to the final address.",
};
const SITEMAPS: Group = {
  name: "Sitemaps",
  tone: "info",
  why: "What each sitemap lists, and whether it was read in full.",
};
const skips = (reason: string): Group => ({
  name: `Skipped: ${reason}`,
  tone: "info",
  why: "These URLs were left out.",
  how: "--skipped FILE lists them all.",
});

const maybe = (url: string | undefined): string[] => (url === undefined ? [] : [url]);

async function addBroken(listing: Listing, log: CrawlLog, links: LinkLog): Promise<void> {
  const broken = new Map<string, Referrers & { reason: string }>();
  for await (const { url, reason, from, text } of log.rows("broken"))
    broken.set(url, { reason, pages: new Map(maybe(from).map((page) => [page, shortText(text)])), unnamed: 0 });
  await links.complete(broken);
  for (const [url, referrers] of broken) listing.add(BROKEN, { url, detail: referrers.reason, ...listed(referrers) });
}

/** The rows of an ordinary crawl's report. */
export async function crawlListing(log: CrawlLog, links: LinkLog, origin: string): Promise<Listing> {
  const listing = new Listing(origin);
  for (const group of [BROKEN, LISTED, REDIRECTS, SITEMAPS]) listing.declare(group);
  await addBroken(listing, log, links);
  for await (const { url, problem, sitemap } of log.rows("listed"))
    listing.add(LISTED, { url, detail: problem, from: maybe(sitemap) });
  for await (const { hops, to } of log.rows("redirect")) {
    const steps = hops.map(({ status }, index) => `${status} → ${hops[index + 1]?.url ?? to}`);
    listing.add(REDIRECTS, { url: hops[0]?.url ?? to, detail: steps.join(", ") });
  }
  for await (const { url, pages, sitemaps, problems } of log.rows("sitemap")) {
    const lists = sitemaps > 0 && pages === 0 ? `sitemaps: ${formatCount(sitemaps)}` : `pages: ${formatCount(pages)}`;
    listing.add(SITEMAPS, { url, detail: `${lists}. ${problems.join(" ") || "Read in full"}` });
  }
  for await (const { url, reason, from } of log.rows("skipped"))
    listing.add(skips(reason), { url, detail: "", from: maybe(from) });
  return listing;
}
