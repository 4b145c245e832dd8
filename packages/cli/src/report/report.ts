import { writeFile } from "node:fs/promises";
import type { Extension } from "@crawl/core";
import { Activity } from "./activity.ts";
import { crawlListing } from "./crawl-listing.ts";
import { CrawlLog } from "./crawl-log.ts";
import { LinkLog } from "./link-log.ts";
import { type Report, renderPage } from "./page/page.ts";
import { SitePicture } from "./page/site-picture.ts";

const NOT_CHECKED =
  "Not checked: images, scripts, stylesheets, downloads, #fragments, canonicals, links to other sites, titles and " +
  "headings. This crawl fetched only its own pages; crawl audit checks the rest.";

/** Writes the report of an ordinary crawl when the run ends. */
export function report(path: string, subject: string): Extension {
  return {
    name: "report",
    async setup(context) {
      const [activity, log, links] = [new Activity(), new CrawlLog(context), new LinkLog(context)];
      return {
        extract: (page, harvest) => links.found(page, harvest.links),
        on: {
          ...(await activity.listen(context)),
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
        },
        async afterCrawl(result) {
          const site = new SitePicture();
          for await (const { url, depth } of log.rows("page")) site.add(url, depth);
          const { items, failed } = result.stats;
          const totals: Report["totals"] = [
            ["items", items],
            ["failed", failed, failed > 0 ? "error" : "good"],
          ];
          const page = renderPage({
            title: `Crawl report: ${subject}`,
            result,
            totals,
            notes: [NOT_CHECKED],
            listing: await crawlListing(log, links, site.origin),
            picture: site.render("the links followed from a start page or a sitemap's entry"),
            activity,
          });
          await writeFile(path, page);
        },
      };
    },
  };
}
