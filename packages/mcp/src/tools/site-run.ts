import type { Extension } from "@crawl/core";
import { defineSite, type SiteOptions } from "@crawl/jobs";
import { z } from "zod";
import type { Call } from "../tool.ts";

export const containsInput = z.string().optional().describe('Only addresses that contain this text, such as "/docs/"');

const LIMITS: Record<string, string> = {
  "max-pages": "Stopped at the limit of pages, with more to fetch.",
  "max-time": "Stopped at the time limit, with more to fetch.",
};

/**
 * Runs a site job within the operator's limits, and notes what it left out. If `hasResults` says that nothing came of
 * it, it throws the reason.
 */
export async function runSite(options: SiteOptions, call: Call, hasResults: () => boolean): Promise<void> {
  const { job, maxPages, maxTimeMs, note } = call;
  const problems: string[] = [];
  let refused = 0;
  const listener: Extension = {
    name: "problems",
    pagesOnly: true,
    on: {
      fail: ({ url, reason }) => problems.push(`${url} failed: ${reason}`),
      skip({ url, reason }) {
        if (reason === "robots" && refused++ === 0) problems.push(`robots.txt disallows ${url}`);
      },
    },
  };
  const { reason, failure, stats } = await defineSite({
    ...job,
    maxPages,
    maxTimeMs,
    ...options,
    checks: false,
    collect: false,
    maxFailureRate: 1,
    threads: 0,
    plugins: [...job.plugins, ...(options.plugins ?? []), listener],
  }).start();
  job.signal.throwIfAborted();
  const cause = problems[0] ?? failure ?? LIMITS[reason];
  if (cause && !hasResults()) throw new Error(cause);
  const ending = failure ?? LIMITS[reason];
  if (ending) note(ending);
  if (stats.failed > 0) note(`Addresses that failed: ${stats.failed}.`);
  if (refused > 0) note(`Addresses that robots.txt disallows: ${refused}.`);
}
