import type {
  AutoThrottleOptions,
  ErrorHandler,
  Handler,
  LimitOptions,
  Logger,
  Match,
  Plugin,
  PolitenessOptions,
  ScopeOptions,
  Target,
} from "@crawl/core";
import type { FilesOptions } from "@crawl/files";
import type { HttpOptions } from "@crawl/http";
import type { LinkRule } from "@crawl/link-extractor/plugin";
import type { SitemapEntry } from "@crawl/sitemap";
import type { Login } from "../login/options.ts";
import type { OutputOptions } from "../outputs/outputs.ts";
import type { SpiderPage } from "../page.ts";
import type { DuplicateOptions } from "../plugins/duplicates.ts";
import type { Lifecycle } from "../plugins/lifecycle.ts";
import type { ReadingOptions } from "../plugins/reading.ts";
import type { Schema } from "../plugins/schema.ts";
import type { ArchiveOptions } from "./archive-options.ts";
import type { RenderOptions } from "./render-options.ts";
import type { StartUrlSource } from "./start-urls.ts";
import type { StateOptions } from "./state-options.ts";

/**
 * A spider, which also takes the options of the plugins that it is made of. `Start` is the type of its start URLs, and
 * `Made` that of what its handlers return, which only a `schema` makes different from `Item`.
 */
export interface SpiderOptions<Item, Start extends StartUrlSource = readonly Target[], Made = Item>
  extends ScopeOptions,
    ArchiveOptions,
    ReadingOptions,
    DuplicateOptions,
    PolitenessOptions,
    LimitOptions,
    HttpOptions,
    OutputOptions,
    StateOptions,
    Lifecycle<Item> {
  /** Shown in the summary. */
  name?: string;
  /**
   * Pages to start from. They go to `parse` if there is one, and the rules take their links. Any iterable but an
   * array or a set is read as the crawl makes room, and again from its beginning when the crawl resumes.
   */
  startUrls?: Start;
  /** Sitemaps, indexes, robots.txt files or site addresses. */
  sitemapUrls?: readonly (string | URL)[];
  /** Also reads the sitemaps of the start URLs' sites, if they have any. Default: false. */
  discoverSitemaps?: boolean;
  /** Which children of an index are read. Default: all. */
  sitemapFollow?: Match;
  /** Which listed pages are fetched. Default: all. */
  sitemapFilter?: (entry: SitemapEntry) => boolean;
  /** Whether hreflang alternates are fetched too. Default: false. */
  sitemapAlternateLinks?: boolean;
  /** The size limit of one sitemap, after decompression. Default: 256 MiB. */
  sitemapMaxBytes?: number;
  /** How deep sitemap indexes may nest. Default: 10. */
  sitemapMaxIndexDepth?: number;
  /** Route listed and linked URLs; the first that matches wins. Default: listed URLs go to `parse`, links nowhere. */
  rules?: readonly LinkRule[];
  handlers?: Record<string, Handler<Made, SpiderPage>>;
  errorHandlers?: Record<string, ErrorHandler<Made>>;
  /** A Standard Schema, such as zod's, that converts each item. One that does not fit is dropped, with a warning. */
  schema?: Schema<Item>;
  /**
   * Your own plugins. They come after most built-in ones, but before those for state, files and Redis, and before the
   * HTTP transport. One with the name of a built-in one takes its place.
   */
  plugins?: readonly (Plugin<Item> | readonly Plugin<Item>[])[];
  /** Error statuses that go to the handlers instead of failing; `true` for all. Default: none. */
  handleStatuses?: readonly number[] | boolean;
  /** Fails a run in which more than this share of at least 20 URLs failed. It then replaces no output. Default: none. */
  maxFailureRate?: number;
  /** Adapts each host's delay to its latency and errors. Default: false. */
  autoThrottle?: boolean | AutoThrottleOptions;
  /** Default: true. */
  obeyRobots?: boolean;
  /** The name that robots.txt knows the crawler by. Default: `"crawl"`. */
  productToken?: string;
  /** The folder for `page.download`. Linked and listed URLs that `match` are saved there too, and are not pages. */
  files?: string | (Omit<FilesOptions, "resumable" | "incremental"> & { match?: Match });
  /** Signs in before any other request, and again if the session lapses. Default: none. */
  login?: Login;
  /** Shares the crawl with other workers, instead of keeping it in `stateDir`. It needs @crawl/redis. */
  redis?: { url: string; job: string };
  /** Renders pages in Chromium, which needs @crawl/browser. Default: only for rules and requests with `render`. */
  render?: boolean | RenderOptions;
  /** Default: warnings and a summary go to stderr. */
  logger?: Logger;
  /** Whether `start` keeps the items, as `result.items`. Default: true. */
  collect?: boolean;
  /** Whether `start` pauses on SIGINT and SIGTERM. Default: true. */
  handleSignals?: boolean;
  /** Pauses the crawl at once. */
  signal?: AbortSignal;
}

export type AnyOptions<Item> = SpiderOptions<Item, StartUrlSource>;
