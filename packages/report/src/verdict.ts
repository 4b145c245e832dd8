import type { AuditResult } from "@crawl/audit";
import type { Hooks, Result, Stats } from "@crawl/core";
import { readable } from "./text.ts";
import { counted, formatCount } from "./units.ts";

const EXAMPLES = 3;

/** How the run ended, for the top of the page. */
export interface Verdict {
  tone: "error" | "warning" | "good";
  headline: string;
  lines: string[];
}

const skipWords = (reason: string): string =>
  reason === "robots" ? "disallowed by robots.txt" : `skipped as ${reason}`;

/** Notes the first few things that went wrong, in case the run then gets no page at all. */
export class FirstTroubles {
  readonly lines: string[] = [];

  readonly listeners = {
    fail: ({ url, reason, counted }) => counted && this.#note(`${readable(url)}: ${reason}`),
    skip: ({ url, reason, request }) =>
      reason !== "duplicate" && !request?.auxiliary && this.#note(`${readable(url)} is ${skipWords(reason)}.`),
    sitemap: ({ problems }) => problems[0] && this.#note(problems[0]),
  } satisfies Hooks["on"];

  #note(line: string): void {
    if (this.lines.length < EXAMPLES) this.lines.push(line);
  }
}

/** An earlier run of a resumed crawl may have met the troubles, and then only their counts are known. */
const countedTroubles = ({ failures, skipped }: Stats): string[] => [
  ...Object.entries(failures).map(([cause, count]) => `${counted(count, "URL")} failed: ${cause}.`),
  ...Object.entries(skipped).map(([reason, count]) => `${counted(count, "URL")}: ${skipWords(reason)}.`),
];

function auditVerdict({ passed, limit, hasBaseline, findings }: AuditResult<string>): Verdict | undefined {
  const lines = limit
    ? [`The limit ${limit} cut the audit short. The pages that it did not read may have more findings.`]
    : [];
  if (!passed)
    return { tone: "error", headline: `The site did not pass${hasBaseline ? ": it has new findings" : ""}`, lines };
  if (limit) return { tone: "warning", headline: "The audit is incomplete", lines };
  // With `failOn: "never"` any site passes, which is no news.
  for (const { severity, known } of findings()) if (severity === "error" && !known) return undefined;
  return { tone: "good", headline: `The site passed${hasBaseline ? ": it has no new errors" : ""}`, lines };
}

export function verdictOf(
  result: Result,
  troubles: readonly string[],
  audit: AuditResult<string> | undefined,
): Verdict | undefined {
  const { reason, failure, paused, stats } = result;
  if (reason === "held")
    return {
      tone: "error",
      headline: "The run was held",
      lines: [(failure ?? "").replace(/^The run was held\. /, "")],
    };
  if (failure) return { tone: "error", headline: "The run failed", lines: [failure] };
  if (paused)
    return {
      tone: "warning",
      headline: "The run was stopped before its end",
      lines: ["With --state, the same command goes on from there."],
    };
  if (stats.pages + stats.satisfied === 0 && reason !== "already-finished") {
    const lines = troubles.length > 0 ? [...troubles] : countedTroubles(stats);
    const why =
      lines.length > 0
        ? lines
        : [result.atLimit ? `The limit ${reason} ended it first.` : "Nothing listed a page to fetch."];
    return {
      tone: result.completed ? "warning" : "error",
      headline: `${result.completed ? "The run ended" : "The run failed"}: no page was fetched`,
      lines: why,
    };
  }
  if (audit) return auditVerdict(audit);
  const isCut = reason !== "completed" && reason !== "already-finished";
  const lines = isCut ? [`The limit ${reason} cut the crawl short.`] : [];
  if (!stats.changes) return isCut ? { tone: "warning", headline: "The crawl is incomplete", lines } : undefined;
  const counts = (["new", "changed", "gone"] as const).map(
    (kind) => `${formatCount(stats.changes?.[kind] ?? 0)} ${kind}`,
  );
  return { tone: isCut ? "warning" : "good", headline: `The run was published: ${counts.join(", ")}`, lines };
}
