import type { Plugin } from "@crawl/core";
import { z } from "zod";
import { defineTool, linksInput, urlInput, webAddress } from "../tool.ts";
import { type Item, pageText } from "./one-page.ts";
import { containsInput, runSite } from "./site-run.ts";

const USUAL_PAGES = 20;

export const crawlSite = defineTool({
  name: "crawl_site",
  description:
    "Read several pages and documents of one site as Markdown, by following links from an address or a sitemap. " +
    "To choose the pages yourself, use list_urls and read_page.",
  input: {
    url: urlInput,
    max_pages: z.int().min(1).optional().describe(`The most pages to fetch. Default: ${USUAL_PAGES}`),
    depth: z.int().min(0).optional().describe("The most links to follow from the address. Default: any number"),
    contains: containsInput,
    links: linksInput,
  },
  async run({ url, max_pages: asked, depth, contains, links }, call) {
    const start = webAddress(url);
    const maxPages = Math.min(asked ?? USUAL_PAGES, call.maxPages);
    if (asked !== undefined && asked > maxPages) call.note(`This server fetches at most ${maxPages} pages in a call.`);
    const [pages, empty]: [string[], unknown[]] = [[], []];
    const collector: Plugin = {
      name: "collector",
      on: {
        item({ item }) {
          const page = item as Item;
          if (page.markdown) pages.push(pageText(page));
          else empty.push(page.url);
          call.progress(pages.length + empty.length, maxPages, String(page.url));
        },
      },
    };
    const options = {
      urls: start,
      // From a page inside a site, its neighbours are wanted, and not whatever the site's sitemap lists first.
      discoverSitemaps: new URL(start).pathname === "/" && depth === undefined,
      allow: contains ? (address: string) => address.includes(contains) : undefined,
      documents: true,
      links,
      maxPages,
      maxDepth: depth,
      plugins: [collector],
    };
    await runSite(options, call, () => pages.length > 0);
    if (empty.length > 0) call.note(`Pages with no text: ${empty.length}, such as ${empty[0]}`);
    return [`Pages read: ${pages.length}.\n`, ...pages].join("\n---\n\n");
  },
});
