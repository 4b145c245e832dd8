/** A crawl's counts. They cover the earlier runs of a resumed crawl, and every worker of a shared one. */
export interface Stats {
  /** Requests sent, with retries, redirect hops, robots.txt and sitemaps. */
  requests: number;
  /** Pages fetched and handled. */
  pages: number;
  items: number;
  /** URLs given up on, error statuses included. */
  failed: number;
  /** Failed URLs by cause: `HTTP 404`, or an error's code. */
  failures: Record<string, number>;
  /** URLs left out, by reason. Each counts once, except that `duplicate` counts every repeat. */
  skipped: Record<string, number>;
  /** Skipped pages that were known to be fine. */
  satisfied: number;
  /** Resources, such as files, that were fetched or known to be fine. Absent until there is one. */
  resources?: number;
  /** Items that a hook or a limit dropped. */
  dropped: number;
  /** Items that an exporter could not write, once for each exporter. */
  rejected: number;
  retries: number;
  redirects: number;
  warnings: number;
  /** Sitemaps and the like that could not be read in full, so that pages may be missing. */
  gaps: number;
  /** Responses by status code. */
  statuses: Record<string, number>;
  /** Bytes of content, after decompression. */
  bytes: number;
  bytesByHost: Record<string, number>;
  /** What plugins have counted, by label. Absent until one does. */
  counts?: Record<string, number>;
  /** Requests not yet finished. */
  queued: number;
  elapsedSeconds: number;
}

/** What a `judge` hook says of a run. */
export interface Verdict {
  /** Why the run must not be published, in a sentence for the user. Without one, the run passes. */
  failure?: string;
  /** The result's `reason`, if there is a `failure`. Default: `"held"`. */
  reason?: string;
  /** Despite the `failure`, outputs that replace nothing are written, and the crawl ends as it would have. */
  salvage?: boolean;
  /** Figures to add to the result's stats. Add your own keys to `Stats` by declaration merging. */
  stats?: Partial<Stats>;
}

/** How a run ended. */
export interface Result {
  /** Nothing is left to fetch, and the crawl did not fail. */
  completed: boolean;
  /** It was paused or aborted, or its reader left. */
  paused: boolean;
  /** `completed`, `already-finished`, `no-pages`, `paused`, `aborted`, `closed`, `held`, or a limit such as `max-pages` or `max-depth`. */
  reason: string;
  /** A limit ended the run, with work left. */
  atLimit?: boolean;
  /** Why the run is to be taken as failed, in a sentence, if its `reason` does not say it all. */
  failure?: string;
  stats: Stats;
}
