import type { AuditOptions, Finding } from "@crawl/audit";
import type { AnySpiderOptions } from "../job.ts";

/** What `defineAudit` takes: its own options and the audit plugin's, beside every option of a spider. */
export interface AuditJobOptions
  extends Omit<AuditOptions<string>, "root" | "baseline" | "before" | "maxAgeMs" | "allowDomains">,
    AnySpiderOptions<Finding<string>> {
  /** The site's address, or the folder of a built site. */
  target: string | URL;
  /** Where a folder's site will live. Default: `https://site.invalid/`. */
  baseUrl?: string;
  /** An earlier run's findings, or the file that they were written to. Only new findings then fail. Default: none. */
  baseline?: string | AuditOptions["baseline"];
  /** The site's earlier addresses, or a file of them: an earlier `pages` file, a sitemap, a WARC or a list. Default: none. */
  before?: string | AuditOptions["before"];
  /** A file for the redirects that would mend the lost pages: a `_redirects` file, or a table such as a CSV. Default: none. */
  redirects?: string;
  /** With `stateDir`: how long other hosts' good answers are remembered. Default: 7 days. */
  maxAgeMs?: number;
  /** A file for the table of the site's URLs, with their status, facts, inlinks and clicks. Default: none. */
  pages?: string;
  /** A file for the table of references, with their text, kind and status. Default: none. */
  links?: string;
}
