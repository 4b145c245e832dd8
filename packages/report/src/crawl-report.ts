import type { Context, Extension, Hooks, Result } from "@crawl/core";
import { crawlListing } from "./crawl-listing.ts";
import { CrawlLog } from "./crawl-log.ts";
import { LinkLog } from "./link-log.ts";
import type { Content } from "./page/page.ts";
import { SitePages } from "./page/site-pages.ts";
import type { Strings } from "./page/strings.ts";

const NOT_CHECKED =
  "Not checked: images, scripts, stylesheets, downloads, #fragments, canonicals, links to other sites, titles and " +
  "headings. This crawl fetched only its own pages; crawl audit checks the rest.";

/** Listens to an ordinary crawl, and tells what its report shows. */
export class CrawlReport {
  readonly #log: CrawlLog;
  readonly #links: LinkLog;
  readonly extract: Extension["extract"];
  readonly listeners: NonNullable<Hooks["on"]>;

  constructor(context: Context) {
    const [log, links] = [new CrawlLog(context), new LinkLog(context)];
    [this.#log, this.#links] = [log, links];
    this.extract = (page, harvest) => links.found(page, harvest.links);
    this.listeners = {
      ...log.listeners,
      page(event) {
        const { request, robots } = event.page;
        if (!(robots?.noindex && request.meta.sitemap)) links.settle(request.url);
        log.listeners.page(event);
      },
      skip(event) {
        links.skipped(event);
        log.listeners.skip(event);
      },
      done: ({ request }) => links.done(request.url),
    };
  }

  async content(
    { stats: { items, failed, pages } }: Result,
    stringsFor: (site: SitePages) => Strings,
  ): Promise<Content> {
    const site = new SitePages();
    // The stats' statuses would count robots.txt, retries and the crawl's guesses at a sitemap too.
    const statuses: Content["statuses"] = {};
    const count = (status: string | number | undefined): void => {
      if (status) statuses[status] = (statuses[status] ?? 0) + 1;
    };
    for await (const { url, depth, status = 200 } of this.#log.rows("page")) {
      // A spider may handle error statuses itself.
      if (status < 400) site.add(url, depth);
      count(status);
    }
    for await (const { reason } of this.#log.rows("broken")) count(/^HTTP (\d+)/.exec(reason)?.[1]);
    for await (const { hops } of this.#log.rows("redirect")) count(hops[0]?.status);
    return {
      totals: [
        ["items", items],
        ["failed", failed, failed > 0 ? "error" : "good"],
      ],
      notes: pages > 0 ? [NOT_CHECKED] : [],
      listing: await crawlListing(this.#log, this.#links, stringsFor(site)),
      site,
      depthMeans: "the links followed from a start page or a sitemap's entry",
      statuses,
    };
  }
}
