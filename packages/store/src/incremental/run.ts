import type { Context } from "@crawl/core";
import type { Memories } from "./memory.ts";
import type { Settings } from "./options.ts";
import type { SitePass } from "./pass.ts";
import type { PageStatuses } from "./statuses.ts";

/** What the parts of one incremental run share. */
export interface Run extends Settings {
  context: Context;
  /** What earlier runs learnt of each page. */
  memories: Memories;
  /** What this run has learnt of each page. */
  statuses: PageStatuses;
  pass: SitePass;
  /** A digest of the start URLs. */
  seeds: string;
}
