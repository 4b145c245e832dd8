import { existsSync } from "node:fs";
import { sep } from "node:path";
import type { Extension, Result } from "@crawl/core";
import { exportTo, runTime } from "@crawl/exporters";
import type { OutputFlags } from "./flags/groups.ts";
import { checkWritable } from "./side-files.ts";

/** What `-o` asks for. */
export interface Outputs {
  /** They go before any plugin that calls `pathOf`. */
  plugins: Extension[];
  /** An output's or a side file's real name, with the run's time for `{time}`. It is known once they are set up. */
  pathOf: (name: string) => string;
  /** A plugin that writes a side file, made for the real name. Its hooks must all come from its `setup`. */
  sideFile: (name: string | undefined, make: (path: string) => Extension) => Extension[];
  /** The real names of the files and folders, once the run has begun. */
  files: string[];
  /** The earlier files that the run was not allowed to replace. */
  spared: string[];
}

const TYPED_TABLE = /\.(?:sqlite|parquet)(?:\.gz)?$/i;

export const isFolder = (name: string): boolean => name.endsWith("/") || name.endsWith(sep);

export function outputsOf(
  flags: OutputFlags,
  mayReplace: (result: Result) => boolean,
  sideFiles: readonly string[] = [],
  columns?: readonly string[],
): Outputs {
  const { indent, delimiter, bom, escapeFormulas, output = ["-"] } = flags;
  const format = { indent, delimiter: delimiter?.replace("\\t", "\t"), bom, escapeFormulas };
  const time = runTime([...output, ...sideFiles]);
  const check: Extension = {
    name: "side-files-check",
    setup() {
      for (const name of sideFiles) checkWritable(time.fill(name));
    },
  };
  const files: string[] = [];
  const spared: string[] = [];
  function toFile(name: string): Extension {
    const plugin = exportTo(name, { ...format, fields: TYPED_TABLE.test(name) ? columns : undefined });
    return {
      name: plugin.name,
      setup(context) {
        const { exporter, ...hooks } = plugin.setup(context);
        const path = time.fill(name);
        files.push(path);
        // A folder keeps the files of pages that failed, so a bad run takes nothing from it.
        const publish = (result: Result): unknown =>
          mayReplace(result) || isFolder(path) || !existsSync(path) ? exporter.publish?.(result) : spared.push(path);
        return { ...hooks, exporter: { ...exporter, publish } };
      },
    };
  }
  return {
    plugins: [time, check, ...output.map((name) => (name === "-" ? exportTo(process.stdout) : toFile(name)))],
    pathOf: time.fill,
    sideFile: (name, make) =>
      name === undefined ? [] : [{ ...make(name), setup: (context) => make(time.fill(name)).setup?.(context) }],
    files,
    spared,
  };
}
