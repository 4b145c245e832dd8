import { existsSync } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { ExportStart, Plugin } from "@crawl/core";
import { MAX_ROWS, sheetOf } from "./sheet.ts";

/** Exports to a workbook. That cannot be added to, so items gather in `FILE.xlsx.partial` until they are published. */
export function toExcel(path: string): Plugin {
  return {
    name: "excel",
    setup({ logger, shared }) {
      if (shared) throw new Error("The workers of a shared crawl cannot write one workbook. Use a database.");
      const [spoolPath, draft] = [`${path}.partial`, `${path}.draft`];
      let spool: FileHandle;
      let reject: ExportStart["reject"];
      let [bytes, rows] = [0, 0];

      function lineOf(item: unknown): string {
        try {
          if (rows + 1 >= MAX_ROWS) throw new Error(`a sheet has room for ${MAX_ROWS} rows.`);
          const isRecord = typeof item === "object" && item !== null && !Array.isArray(item);
          const line = `${JSON.stringify(isRecord ? item : { value: item })}\n`;
          rows++;
          return line;
        } catch (error) {
          reject(item, error);
          return "";
        }
      }

      async function build(): Promise<void> {
        const items: Record<string, unknown>[] = [];
        for await (const line of (await open(spoolPath)).readLines()) items.push(JSON.parse(line));
        const { default: writeExcelFile } = await import("write-excel-file/node");
        const sheet = sheetOf(items, (message) => logger.warn(`${path}: ${message}`));
        await writeFile(draft, await writeExcelFile(sheet, { stickyRowsCount: 1 }).toBuffer(), { flush: true });
        // A reader sees the old workbook or the new one, and never half of one.
        await rename(draft, path);
      }

      return {
        exporter: {
          async open(start) {
            ({ reject } = start);
            [bytes, rows] = (start.position as [number, number] | undefined) ?? [0, 0];
            await mkdir(dirname(path), { recursive: true });
            await writeFile(spoolPath, "", { flag: "a" });
            spool = await open(spoolPath, "r+");
            if ((await spool.stat()).size < bytes) {
              await spool.close();
              throw new Error(
                `${spoolPath} has lost this crawl's earlier items. Delete the state folder to start again.`,
              );
            }
            // What follows was written after the last commit, so its pages will be fetched again.
            await spool.truncate(bytes);
          },
          async write(items) {
            const lines = Buffer.from(items.map(lineOf).join(""));
            await writeFile(spoolPath, lines, { flag: "a" });
            bytes += lines.length;
          },
          async sync() {
            await spool.sync();
            return [bytes, rows];
          },
          async publish({ paused, reason }) {
            // A run that never got going does not replace a workbook with an empty one.
            const didNothing = rows === 0 && (paused || reason === "already-finished");
            if (!didNothing || !existsSync(path)) await build();
          },
          async close({ resumable }) {
            await spool.close();
            if (!resumable) await rm(spoolPath);
          },
        },
      };
    },
  };
}

export default { name: "excel-format", provides: { formats: { ".xlsx": toExcel } } };
