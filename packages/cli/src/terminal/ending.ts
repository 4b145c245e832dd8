import type { Events, Result } from "@crawl/core";
import { whyNoItems } from "./advice.ts";
import type { Terminal } from "./terminal.ts";

const FAILED = 1;
const HELD = 4;

/** Says what became of the outputs and what went wrong, and gives the exit code. */
export function exitCodeOf(
  result: Result & { signal?: string },
  outputs: ReadonlyMap<string, Events["output"]["state"]>,
  terminal: Terminal,
  facts: { incremental: boolean; keep: unknown; mayBeEmpty?: boolean },
): number {
  const { reason, stats, completed, paused, signal, failure } = result;
  const named = (state: string): string[] => [...outputs].flatMap(([name, its]) => (its === state ? name : []));
  const [written, unwritten] = [named("written").join(", "), named("opened").join(", ")];
  if (reason === "closed" && !failure && written)
    terminal.warn(`Stdout was closed, so ${written} has only the first items.`);
  if ((reason === "closed" && !failure) || reason === "already-finished") return 0;
  if (written) terminal.info(`Wrote ${written}`);
  if (unwritten && (failure || paused)) terminal.info(`Not written: ${unwritten}. Earlier files are as they were.`);
  if (failure) {
    terminal.error([failure, ...named("kept").map((name) => `${name} was left as it was.`)].join(" "));
    return reason === "held" ? HELD : FAILED;
  }
  if (signal && paused) return signal === "SIGINT" ? 130 : 143;
  const noPages = !completed && !paused && stats.pages + stats.satisfied === 0;
  const advice = stats.items === 0 && (noPages || !facts.mayBeEmpty) && whyNoItems(result, facts);
  if (noPages) terminal.error(advice || "No page could be fetched.");
  else if (advice) terminal.info(advice);
  return noPages ? FAILED : 0;
}
