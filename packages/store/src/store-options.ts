export interface StoreOptions {
  /** Whether a crawl that stopped at a limit is kept, to go on under a higher one. Default: true. */
  resumeAfterLimit?: boolean;
  /** Goes on with a run that was held in the last 24 hours, if its `job` was the same. Default: a held run is undone. */
  resumeHeld?: boolean;
  /** Any text that describes what the crawl does. Default: `""`. */
  job?: string;
}
