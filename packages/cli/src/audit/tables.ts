import type { Result } from "@crawl/core";
import { exportTo } from "@crawl/exporters";
import type { OutputFlags } from "../flags/groups.ts";
import { isFolder } from "../outputs.ts";
import { usageError } from "../usage-error.ts";

const BATCH = 1000;
const COMPLETED: Pick<Result, "completed" | "paused" | "reason"> = {
  completed: true,
  paused: false,
  reason: "completed",
};

/** Refuses a name with no format before the crawl, not after it. */
export function checkTable(path: string): void {
  if (isFolder(path)) throw usageError(`${path} is a folder. --pages and --links take a file, such as links.csv.`);
  exportTo(path);
}

/** Writes rows in any format that `-o` has. The file appears whole or not at all. */
export async function writeTable(
  rows: Iterable<unknown> | AsyncIterable<unknown>,
  path: string,
  { indent, delimiter, bom, escapeFormulas }: OutputFlags,
): Promise<void> {
  const { exporter } = exportTo(path, {
    indent,
    delimiter: delimiter?.replace("\\t", "\t"),
    bom,
    escapeFormulas,
  }).setup();
  const reject = (_: unknown, error: unknown): never => {
    throw error;
  };
  await exporter.open({ position: undefined, sharedId: undefined, reject });
  try {
    const batch: unknown[] = [];
    for await (const row of rows) if (batch.push(row) === BATCH) await exporter.write(batch.splice(0));
    await exporter.write(batch);
    await exporter.publish?.(COMPLETED);
  } finally {
    await exporter.close({ resumable: false });
  }
}
