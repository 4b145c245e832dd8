import { printable, type Result } from "@crawl/core";
import type { SpiderOptions } from "../options/options.ts";

const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;

function breakdown(label: string, counts: Record<string, number>): string[] {
  const entries = Object.entries(counts).filter(([reason]) => reason !== "duplicate");
  const parts = entries.sort(([, a], [, b]) => b - a).map(([reason, n]) => `${reason} ${n.toLocaleString("en-US")}`);
  return parts.length > 0 ? [`${label}: ${parts.join(", ")}`] : [];
}

function verdict({ completed, paused, reason, failure }: Result): string {
  if (completed) return reason === "max-depth" ? "Completed to max-depth" : "Completed";
  if (paused) return "Paused";
  if (reason === "held") return "Held";
  if (failure) return reason === "no-pages" ? "Failed" : `Failed (${reason})`;
  return reason === "no-pages" ? "Failed, as no page could be fetched" : `Stopped at ${reason}`;
}

function howToGoOn({ paused, completed, reason }: Result, resumable: boolean): string[] {
  if (paused)
    return [
      resumable
        ? "Run the same command to resume."
        : "To make a crawl resumable, give it a state folder: --state DIR, or stateDir.",
    ];
  if (completed || !resumable || ["no-pages", "held", "max-failure-rate"].includes(reason)) return [];
  const isQuota = reason === "max-pages" || reason === "max-items";
  return [
    `${isQuota ? "Raise the limit" : "Run the same command"} to go on. To start afresh, take another state folder or job name.`,
  ];
}

/** The closing lines of a run. There are none if the reader of its output stopped early, as `head` does. */
export function summaryOf(
  result: Result,
  { name, stateDir, incremental, redis }: Pick<SpiderOptions<unknown>, "name" | "stateDir" | "incremental" | "redis">,
): string[] {
  if (result.reason === "closed") return [];
  if (result.reason === "already-finished" && !redis)
    return ["The last run was stopped just after it had written its changes. They stand; the next run crawls again."];
  if (result.reason === "already-finished")
    return [`The job "${redis?.job ?? name}" has already finished. To crawl again, give a new job name.`];
  const { items, pages, satisfied, failed, queued, elapsedSeconds, skipped, failures, dropped, rejected, changes } =
    result.stats;
  const facts = [
    `${count(items, "item")} from ${count(pages + satisfied, "page")} in ${elapsedSeconds.toFixed(1)} s`,
    failed > 0 && `${count(failed, "URL")} failed`,
    queued > 0 && `${count(queued, "URL")} still queued`,
    dropped > 0 && `${count(dropped, "item")} dropped`,
    rejected > 0 && `${count(rejected, "item")} could not be written`,
  ];
  const headline = `${name ? `${name}: ` : ""}${verdict(result)}: ${facts.filter(Boolean).join(", ")}`;
  return [
    headline,
    ...(changes
      ? [
          `Changes: ${Object.entries(changes)
            .map(([kind, n]) => `${n.toLocaleString("en-US")} ${kind}`)
            .join(", ")}`,
        ]
      : []),
    ...breakdown("Failed", failures),
    ...breakdown("Skipped", skipped),
    ...Object.entries(result.stats.counts ?? {}).map(
      ([label, n]) => `${printable(label)}: ${n.toLocaleString("en-US")}`,
    ),
    ...(result.failure ? [printable(result.failure)] : []),
    ...howToGoOn(result, (stateDir ?? redis) !== undefined && (!result.atLimit || !incremental)),
  ];
}
