import type { Extension } from "@crawl/core";
import type { OutputFlags } from "./flags/groups.ts";

/** The files beside the items that the flags ask for, each with the function of @crawl/report that writes it. */
export const sideFilesOf = ({ skipped, report, failed, stats }: OutputFlags) =>
  (
    [
      ["skippedList", skipped],
      ["report", report],
      ["failedList", failed],
      ["statsFile", stats],
    ] as const
  ).flatMap(([writer, file]) => (file === undefined ? [] : [{ writer, file }]));

export async function sideFilePlugins(flags: OutputFlags, subject: string | undefined): Promise<Extension[]> {
  const wanted = sideFilesOf(flags);
  if (wanted.length === 0) return [];
  const writers = await import("@crawl/report");
  return wanted.map(({ writer, file }) => writers[writer](file, { subject }));
}
