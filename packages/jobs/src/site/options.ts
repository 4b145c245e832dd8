import type { Match } from "@crawl/core";
import type { AnySpiderOptions } from "../job.ts";
import type { ItemOptions } from "../read/spec.ts";

/** Where a site's pages are found. */
export interface SourceOptions {
  /** The site's address, as people type it; several pages, sitemaps or robots.txt files; or a folder of pages. */
  urls?: string | URL | readonly (string | URL)[];
  /** Where the site lives, if `urls` names a folder of its pages. Default: `https://site.invalid/`. */
  baseUrl?: string;
  /** A file of more addresses: one a line, in a table's column, or as JSON Lines with a `url`. `"-"` is stdin. */
  urlsFile?: string;
  /** Whether pages come from sitemaps, from links, or from both. Default: `"both"`. */
  from?: "both" | "sitemap" | "links";
  /** Leaves out sitemap entries that were modified before this date. Undated ones are kept. Default: none. */
  since?: string | Date;
}

/**
 * What `defineSite` takes: its own options, beside every option of a spider. Three of those have other defaults here:
 * `guards` and `checks` are on, and `maxFailureRate` is 0.5.
 */
export interface SiteOptions<Item = unknown> extends SourceOptions, ItemOptions, AnySpiderOptions<Item> {
  /** Only fetched pages whose URL matches give items. The links of all are followed. Default: every page. */
  keep?: Match;
  /**
   * If a run is held because `each` or a field went empty, learns a selector from the last run's values, and crawls again
   * if it fits nine in ten. It needs `stateDir`. Default: false.
   */
  repair?: boolean;
  /** Extra threads for reading pages. Default: up to 3, as cores and work call for. */
  threads?: number;
}
