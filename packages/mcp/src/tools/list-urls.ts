import type { Extension } from "@crawl/core";
import { z } from "zod";
import { defineTool, urlInput, webAddress } from "../tool.ts";
import { containsInput, runSite } from "./site-run.ts";

const USUAL_LIMIT = 1000;
const MAX_LIMIT = 50_000;

const siteOf = (url = ""): string | undefined => URL.parse(url)?.host.replace(/^www\./, "");

export const listUrls = defineTool({
  name: "list_urls",
  description:
    "List a site's addresses, one a line: those that the page links to, each with its link's text, and those in " +
    "the site's sitemaps. The listed pages are not fetched.",
  input: {
    url: urlInput,
    contains: containsInput,
    depth: z.int().min(1).optional().describe("2 also lists the links on the linked pages, and so on. Default: 1"),
    limit: z.int().min(1).max(MAX_LIMIT).optional().describe(`The most addresses. Default: ${USUAL_LIMIT}`),
  },
  async run({ url, contains = "", depth = 1, limit = USUAL_LIMIT }, call) {
    const found = new Map<string, string>();
    let isCut = false;
    const collector: Extension = {
      name: "collector",
      pagesOnly: true,
      skipReasons: { listed: { chosen: true } },
      setup({ stop }) {
        function add(address: string, text = ""): void {
          if (!address.includes(contains)) return;
          if (found.has(address) || found.size < limit) found.set(address, found.get(address) || text.slice(0, 100));
          else if (!isCut) {
            isCut = true;
            stop("max-urls");
          }
        }
        return {
          admit(request) {
            if (request.seed || request.redirects) return undefined;
            add(request.url, request.meta.link?.text);
            return request.meta.link && request.depth < depth ? undefined : { skip: "listed" };
          },
          on: {
            page({ page }) {
              add(page.url);
              call.progress(++fetched, call.maxPages, page.url);
            },
            // Links to files are not followed, but an agent may want to read them.
            skip: ({ url, reason, from }) => reason === "extension" && siteOf(url) === siteOf(from) && add(url),
          },
        };
      },
    };
    let fetched = 0;
    await runSite({ urls: webAddress(url), plugins: [collector] }, call, () => found.size > 0);
    if (isCut) call.note(`There are more than these ${limit}. Raise "limit", or narrow the list with "contains".`);
    return [...found].map((entry) => entry.join(" ").trimEnd()).join("\n") || "No such address was found.";
  },
});
