import type { Extension, Match, Rule } from "@crawl/core";
import { failed, type Run, read, requeueIfSitemap, skipped } from "./crawl/hooks.ts";
import { FAILED, READ, requestMaker, startWalk, type Walk, withCredentialsOf } from "./crawl/requests.ts";
import type { SitemapEntry } from "./entry.ts";
import { checkLimits, listOf } from "./options.ts";
import { MAX_BYTES } from "./read/document.ts";
import { firstStep, MAX_INDEX_DEPTH, siteSteps } from "./walk/discovery.ts";

export { type SitemapWriterOptions, sitemapWriter } from "./write/writer-plugin.ts";

declare module "@crawl/core" {
  interface RequestMeta {
    /** The sitemap entry that led to this page. For an alternate, the entry that named it. */
    sitemap?: SitemapEntry;
    /** The sitemap plugin's own state, on its requests for sitemaps. */
    sitemapWalk?: Walk;
  }
  interface Events<Item> {
    /**
     * A sitemap was read or given up on: how many of each it lists, and the `problems` that were warned of.
     * `violations` says how it breaks the protocol's limits and syntax, even where all of it was understood.
     */
    sitemap: { url: string; pages: number; sitemaps: number; problems: string[]; violations: string[] };
  }
}

/** The options of the `sitemap` plugin. */
export interface SitemapOptions {
  /** Sitemaps, indexes, robots.txt files or site addresses. Default: none. */
  urls?: readonly (string | URL)[];
  /** Any URL on each site whose sitemaps are read if it has some. A start page that is a sitemap is read too. Default: none. */
  sites?: readonly (string | URL)[];
  /** Route the listed pages; the first that matches wins. Default: every page goes to the handler `parse`. */
  rules?: readonly Rule[];
  /** Which children of an index are read. Default: all. */
  follow?: Match;
  /** Which listed pages are fetched. One that it refuses is not fetched through a link either. Default: all. */
  filter?: (entry: SitemapEntry) => boolean;
  /** Whether a page's alternates are fetched too, through the rules. Default: false. */
  alternateLinks?: boolean;
  /** Whether links wait until the sitemaps are read. Default: true, unless pages or items are limited. */
  first?: boolean;
  /** The size limit of one sitemap, after decompression. Default: 256 MiB. */
  maxBytes?: number;
  /** How deep indexes may nest. Default: 10. */
  maxIndexDepth?: number;
}

/**
 * Queues the pages that sitemaps list, each with its entry as `request.meta.sitemap`.
 *
 * ```ts
 * engine.use(sitemap({ urls: ["https://example.com"], rules: [{ match: /\/p\//, handler: "product" }] }));
 * ```
 */
export function sitemap(options: SitemapOptions): Extension {
  const { follow, filter, alternateLinks = false, maxBytes = MAX_BYTES, maxIndexDepth = MAX_INDEX_DEPTH } = options;
  checkLimits({ maxBytes, maxIndexDepth });
  const sites = listOf(options.sites);
  const starts = [
    ...listOf(options.urls).map((address) => ({ address, walk: startWalk(firstStep(address), false) })),
    ...siteSteps(sites).map((step, index) => ({ address: sites[index] as string | URL, walk: startWalk(step, true) })),
  ];
  return {
    name: "sitemap",
    newLinksOnly: true,
    skipReasons: { filtered: { chosen: true }, "no-rule": { chosen: true } },
    async setup(context) {
      const rules = options.rules?.length ? options.rules : [{ handler: "parse" }];
      const routes = rules.map((rule) => context.route(rule));
      const follows = listOf(follow).length > 0 ? context.route({ match: follow }).matches : () => true;
      const toRequest = requestMaker(context, maxBytes, options.first);
      const run: Run = { context, toRequest, routes, follows, filter, alternateLinks, maxBytes, maxIndexDepth };
      await context.add(starts.map(({ address, walk }) => withCredentialsOf(address, toRequest(walk))));
      // Listeners cannot wait, so what they queue is awaited before the crawl may end.
      const adding: Promise<void>[] = [];
      return {
        handlers: { [READ]: (page) => read(run, page) },
        errorHandlers: { [FAILED]: (failure) => failed(run, failure) },
        stage: "guard",
        fetch(request, next) {
          const step = request.auxiliary ? request.meta.sitemapWalk?.step : undefined;
          if (step) context.emit("source", { url: step.url, read: false });
          const mayBeSitemap = sites.length > 0 && request.seed && !request.auxiliary;
          return mayBeSitemap ? next(request).then((fetched) => requeueIfSitemap(run, fetched)) : next(request);
        },
        on: {
          skip(event) {
            for (const request of skipped(run, event)) {
              const warn = (error: unknown): void => context.logger.warn(`${request.url} was not queued: ${error}`);
              adding.push(context.add([request]).catch(warn));
            }
          },
        },
        async idle() {
          await Promise.all(adding.splice(0));
        },
      };
    },
  };
}
