import type { Extension, Result } from "@crawl/core";
import { optionError } from "../options/option-error.ts";

/** Below this many URLs, a failure rate says little. */
const ENOUGH_TO_JUDGE = 20;
const JUDGED = "judged";

function problemWith({ stats }: Result, maxRate: number): string | undefined {
  const { pages, satisfied, resources = 0, failed } = stats;
  const tried = pages + satisfied + resources + failed;
  if (tried < ENOUGH_TO_JUDGE || failed / tried <= maxRate) return undefined;
  return `${failed} of ${tried} URLs failed, which is over --max-failure-rate ${maxRate}.`;
}

/**
 * Fails a run in which too many URLs failed. Such a run replaces no earlier output. An incremental one publishes nothing
 * at all, and is forgotten, so that the next run gives its changes.
 */
export function failureRate(maxRate: number, isIncremental: boolean): Extension {
  if (!(maxRate >= 0 && maxRate <= 1)) throw optionError(`maxFailureRate must be from 0 to 1, not ${maxRate}.`);
  return {
    name: "failure-rate",
    withhold: isIncremental && maxRate < 1,
    async setup({ resumed, storage }) {
      if (isIncremental && !resumed) storage.set(JUDGED, true);
      // An incremental crawl that began without this plugin may have published some changes, and cannot be forgotten.
      if (isIncremental && !(await storage.get(JUDGED))) return undefined;
      return {
        judge: (result) => ({
          failure: problemWith(result, maxRate),
          reason: "max-failure-rate",
          salvage: !isIncremental,
        }),
      };
    },
  };
}
