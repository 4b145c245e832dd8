import type { Context, Extension, Hooks, Result } from "@crawl/core";
import { crawlListing } from "./crawl-listing.ts";
import { CrawlLog } from "./crawl-log.ts";
import { LinkLog } from "./link-log.ts";
import type { Content } from "./page/page.ts";
import { SitePicture } from "./page/site-picture.ts";

const NOT_CHECKED =
  "Not checked: images, scripts, stylesheets, downloads, #fragments, canonicals, links to other sites, titles and " +
  "headings. This crawl fetched only its own pages; crawl audit checks the rest.";

/** Listens to an ordinary crawl, and tells what its report shows. */
export class CrawlReport {
  readonly #log: CrawlLog;
  readonly #links: LinkLog;
  readonly extract: Extension["extract"];
  readonly listeners: Hooks["on"];

  constructor(context: Context) {
    const [log, links] = [new CrawlLog(context), new LinkLog(context)];
    [this.#log, this.#links] = [log, links];
    this.extract = (page, harvest) => links.found(page, harvest.links);
    this.listeners = {
      ...log.listeners,
      page(event) {
        const { url, redirects } = event.page.request;
        links.settle(redirects?.[0]?.url ?? url);
        log.listeners.page(event);
      },
      skip(event) {
        links.skipped(event);
        log.listeners.skip(event);
      },
      done: ({ request }) => links.done(request.url),
    };
  }

  async content({ stats: { items, failed } }: Result): Promise<Content> {
    const site = new SitePicture();
    for await (const { url, depth } of this.#log.rows("page")) site.add(url, depth);
    return {
      totals: [
        ["items", items],
        ["failed", failed, failed > 0 ? "error" : "good"],
      ],
      notes: [NOT_CHECKED],
      listing: await crawlListing(this.#log, this.#links, site.origin),
      picture: site.render("the links followed from a start page or a sitemap's entry"),
    };
  }
}
