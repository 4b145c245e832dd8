/** Keeping a site, and reading it again. All of these need @crawl/archive. */
export interface ArchiveOptions {
  /** Writes every request and response to this `.warc.gz` file. A new file begins after `maxBytes`, by default 1 GB. */
  warc?: string | { path: string; maxBytes?: number };
  /** Answers from these WARC files, and never from the network. With no start URL, every page in them is read. */
  replay?: string | readonly string[];
  /** Also fetches pages' images, styles, scripts and fonts, of up to `maxBytes` (1 GiB) each. Default: only for a `mirror`. */
  assets?: boolean | { maxBytes?: number };
  /** A folder for a copy of the pages and their assets that works from the disk. Default: none. */
  mirror?: string;
}
