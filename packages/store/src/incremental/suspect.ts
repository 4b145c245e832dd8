import type { PageSummary } from "../checks/summary.ts";
import { hasPageLinks, type Memory } from "./memory.ts";

const valuesIn = ({ filled }: PageSummary): number =>
  Object.entries(filled).reduce((sum, [name, count]) => (name === "url" ? sum : sum + count), 0);

/**
 * A page that has lost most of its values, or all its links, may be an error page with status 200. Gives the time when
 * that happened, until the page gains values or links again.
 */
export function suspectSince(before: Memory | undefined, now: Memory): number | undefined {
  if (before?.hash !== undefined && now.hash === undefined) return now.checkedAt;
  // A job that has changed may ask for fewer values or links.
  if (!before || before.recipe !== now.recipe) return undefined;
  if (hasPageLinks(before) && !hasPageLinks(now)) return now.checkedAt;
  if (!before.summary || !now.summary) return undefined;
  const [had, has] = [valuesIn(before.summary), valuesIn(now.summary)];
  if (had > 0 && has * 2 <= had) return now.checkedAt;
  return has > had || hasPageLinks(now) !== hasPageLinks(before) ? undefined : before.doubtedAt;
}
