import type { CrawlLog, FirstLink } from "./crawl-log.ts";
import { type LinkLog, type Referrers, shortText } from "./link-log.ts";
import { type Group, KEPT_OF_INFO, Listing } from "./page/listing.ts";
import type { Strings } from "./page/strings.ts";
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
const CHAINS: Group = {
  name: "Redirect chains",
  tone: "warning",
  why: "Each hop delays the page.",
  how: "Link straight to the final address.",
};
const REDIRECTS: Group = { name: "Redirects", tone: "info", why: "These URLs redirect once." };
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
  // Logging every link to another site would cost more than the rest of the report.
  firstOnly: reason === "offsite",
});

interface Found extends FirstLink {
  group: Group;
  url: string;
  detail: string;
}

async function* problems(log: CrawlLog): AsyncGenerator<Found> {
  const broken = new Map<string, Found>();
  for await (const row of log.rows("broken")) broken.set(row.url, { ...row, group: BROKEN, detail: row.reason });
  for await (const { hops, to, ...link } of log.rows("redirect")) {
    const path = [...hops.map(({ url }) => url), to];
    const [url = to] = path;
    const [failed, repeat] = [broken.get(url), path.findIndex((each, at) => path.indexOf(each) < at)];
    // One return to a URL may only set a cookie.
    if (failed && repeat > 0 && path.length > 2 * repeat)
      failed.detail = `A redirect loop: ${path.slice(0, repeat + 1).join(" → ")}`;
    else {
      const detail = hops.map(({ status }, at) => `${status} → ${path[at + 1]}`).join(", ");
      yield { ...link, group: hops.length > 1 ? CHAINS : REDIRECTS, url, detail };
    }
  }
  yield* broken.values();
  const listed = new Map<string, { problems: string[]; sitemap?: string }>();
  for await (const { url, problem, sitemap } of log.rows("listed"))
    listed.set(url, { problems: [...(listed.get(url)?.problems ?? []), problem], sitemap });
  for (const [url, { problems, sitemap }] of listed)
    yield { group: LISTED, url, detail: problems.sort().reverse().join(", then "), from: sitemap };
  for await (const row of log.rows("skipped")) yield { ...row, group: skips(row.reason), detail: "" };
}

/** The rows of an ordinary crawl's report. */
export async function crawlListing(log: CrawlLog, links: LinkLog, strings: Strings): Promise<Listing> {
  const listing = new Listing(strings);
  for (const group of [BROKEN, LISTED, CHAINS, REDIRECTS, SITEMAPS]) listing.declare(group);
  const sitemaps = new Set<string | undefined>();
  for await (const { url, pages, sitemaps: children, problems } of log.rows("sitemap")) {
    const lists = children > 0 && pages === 0 ? `sitemaps: ${formatCount(children)}` : `pages: ${formatCount(pages)}`;
    listing.add(SITEMAPS, { url, detail: `${lists}. ${problems.join(" ") || "Read in full"}` });
    sitemaps.add(url);
  }
  // The first pass finds the URLs whose referrers are wanted: not those past the number that a group shows.
  const referrers = new Map<string, Referrers>();
  const seen = new Map<string, number>();
  for await (const { group, url, from, text } of problems(log)) {
    seen.set(group.name, (seen.get(group.name) ?? 0) + 1);
    if (group.tone === "info" && (seen.get(group.name) as number) > KEPT_OF_INFO) continue;
    const its: Referrers = referrers.get(url) ?? { pages: new Map(), unnamed: 0 };
    if (from !== undefined && group !== LISTED && !sitemaps.has(from)) its.pages.set(from, [shortText(text)]);
    referrers.set(url, its);
  }
  await links.complete(referrers);
  const byPage = new Map<string, { rule: string; url: string; text: string }[]>();
  for await (const { group, url, detail, from } of problems(log)) {
    const { pages = new Map<string, string[]>(), unnamed = 0 } = referrers.get(url) ?? {};
    const listed = from !== undefined && (group === LISTED || sitemaps.has(from)) && `Listed in ${from}`;
    listing.add(group, { url, detail: [detail, listed].filter(Boolean).join(". "), count: pages.size + unnamed });
    for (const [page, texts] of pages) {
      if (!byPage.has(page)) byPage.set(page, []);
      for (const text of texts) byPage.get(page)?.push({ rule: group.name, url, text });
    }
  }
  for (const page of [...byPage.keys()].sort()) listing.refer(page, byPage.get(page) ?? []);
  return listing;
}
