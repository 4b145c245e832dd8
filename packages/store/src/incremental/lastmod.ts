import type { Request } from "@crawl/core";
import type { Memory } from "./memory.ts";

/** A date with no time is read as midnight in UTC. The day ends this much later in the last time zone. */
const DAY_ENDS_MS = 36 * 3_600_000;

export const lastmodOf = ({ meta }: Request): string | undefined =>
  (meta as { sitemap?: { lastmod?: string } }).sitemap?.lastmod;

/** Whether the sitemap alone shows that the page is as it was. */
export function isUnchangedByLastmod(request: Request, { lastmod, checkedAt }: Memory, maxAgeMs: number): boolean {
  if (lastmod === undefined || lastmod !== lastmodOf(request) || Date.now() - checkedAt >= maxAgeMs) return false;
  // A second edit on the same day would have left the date as it is.
  return !lastmod.endsWith("T00:00:00.000Z") || checkedAt >= Date.parse(lastmod) + DAY_ENDS_MS;
}
