import type { CheckOptions, IncrementalOptions } from "@crawl/store";

/** What a spider remembers between runs, and how it judges one by the last. */
export interface StateOptions {
  /** A folder for the crawl's state. Starting again then resumes it, however it stopped. Default: memory only. */
  stateDir?: string;
  /** Emits only what is new, changed or gone since the last crawl in `stateDir`. Default: false. */
  incremental?: boolean | Omit<IncrementalOptions, "checks">;
  /** With `incremental`: a file for the whole current table, in any format, beside the changes. Default: none. */
  snapshot?: string;
  /** Holds a run that looks broken: it publishes nothing, and its `reason` is `"held"`. Default: false. */
  checks?: boolean | CheckOptions;
  /** Passes this run whatever the checks say. One that was just held is published with no new crawl. Default: false. */
  accept?: boolean;
}
