import type { SkipMeaning } from "../contract/page.ts";
import type { Result, Stats } from "../contract/result.ts";
import type { Ending } from "./control.ts";
import { HANDLER_ERRORS } from "./failure-log.ts";

const isEmpty = ({ pages, satisfied }: Stats): boolean => pages + satisfied === 0;

/** A run with no `ending` went on until nothing was left to fetch. */
export function resultOf(ending: Ending | undefined, stats: Stats, reasons: ReadonlyMap<string, SkipMeaning>): Result {
  if (ending) {
    const { reason, paused = false, atLimit, failure } = ending;
    return { completed: false, paused, reason, ...(atLimit && { atLimit }), ...(failure && { failure }), stats };
  }
  const meanings = Object.keys(stats.skipped).flatMap((reason) => reasons.get(reason) ?? []);
  const emptyByChoice = stats.failed + stats.gaps === 0 && meanings.some(({ chosen }) => chosen);
  if (!isEmpty(stats) || emptyByChoice)
    return { completed: true, paused: false, reason: meanings.find(({ limit }) => limit)?.limit ?? "completed", stats };
  const threw = Object.keys(stats.counts ?? {}).some((label) => label.startsWith(HANDLER_ERRORS));
  const failure = "A handler threw an error on every page that was fetched.";
  return { completed: false, paused: false, reason: "no-pages", ...(threw && { failure }), stats };
}

/** Whether the outputs are to replace earlier ones. */
export const isWorthPublishing = ({ completed, paused, failure, stats }: Result): boolean =>
  completed || paused || (failure === undefined && !isEmpty(stats));
