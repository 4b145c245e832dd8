import type { AuditOptions, Finding } from "@crawl/audit";
import type { AnySpiderOptions } from "../job.ts";

/** What `defineAudit` takes: its own options and the audit plugin's, beside every option of a spider. */
export interface AuditJobOptions
  extends Omit<AuditOptions, "root" | "baseline" | "allowDomains">,
    AnySpiderOptions<Finding> {
  /** The site's address, or the folder of a built site. */
  target: string | URL;
  /** Where a folder's site will live. Default: `https://site.invalid/`. */
  baseUrl?: string;
  /** An earlier run's findings, or the file that they were written to. Only new findings then fail. Default: none. */
  baseline?: string | AuditOptions["baseline"];
  /** A file for the table of the site's URLs, with their status, facts, inlinks and clicks. Default: none. */
  pages?: string;
  /** A file for the table of references, with their text, kind and status. Default: none. */
  links?: string;
}
