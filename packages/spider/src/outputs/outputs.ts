import { join, resolve } from "node:path";
import type { Writable } from "node:stream";
import { type Plugin, provided } from "@crawl/core";
import { formats as builtInFormats, type ExportOptions, exportTo, runTime } from "@crawl/exporters";
import { optionError } from "../options/option-error.ts";
import { isFolder, isUrl, outputPlugin } from "./formats.ts";
import { tableOutput } from "./table.ts";

declare module "@crawl/core" {
  interface Provides {
    /** Functions that fill in the placeholders of a file's name, such as `{time}`. */
    fileNames?: Record<string, (name: string) => string>;
    /** The names of the files that plugins write beside the items. */
    sideFiles?: Record<string, true>;
  }
  interface Events<Item> {
    /** An output was opened or written; or an earlier one was `kept`, because the run was not good enough to replace it. */
    output: { name: string; state: "opened" | "written" | "kept" };
  }
}

/** Where a spider's items go. */
export interface OutputOptions {
  /**
   * Files in the format of their extension, `DIR/` for a Markdown file a page, `"-"` for stdout, streams, or whatever a
   * plugin provides a format for. `{time}` in a name gives each run its own. Default: none.
   */
  output?: string | Writable | readonly (string | Writable)[];
  /** How outputs are written. */
  outputOptions?: ExportOptions;
}

function checkDistinct(paths: readonly string[]): void {
  const resolved = paths.map((path) => resolve(path));
  const twice = resolved.find((path, index) => resolved.indexOf(path) < index);
  if (twice) throw optionError(`${twice} is named as an output twice.`);
}

/**
 * The plugins for a spider's `output`, and for the tables that `plugins` provide. Those in `first` fix the value of
 * `{time}`, and must come before any other plugin that writes a file.
 */
export function outputPlugins(
  { output = [], outputOptions = {} }: OutputOptions,
  plugins: readonly Pick<Plugin, "provides">[],
  filesDir: string | undefined,
): { first: Plugin[]; last: Plugin[] } {
  const targets = [output].flat().map((target) => (target === "-" ? process.stdout : target));
  const tables = Object.entries(provided(plugins, "tables"));
  const sideFiles = plugins.flatMap(({ provides }) => Object.keys({ ...provides?.sideFiles, ...provides?.tables }));
  const names = [...targets.filter((target) => typeof target === "string"), ...sideFiles].filter(
    (name) => !isUrl(name),
  );
  checkDistinct(filesDir === undefined ? names : [...names, join(filesDir, "manifest.jsonl")]);
  const formats = { ...builtInFormats, ...provided(plugins, "formats") };
  const time = runTime(names);
  const toItems = (target: string | Writable): Plugin => {
    if (typeof target !== "string") return exportTo(target);
    return outputPlugin(target, formats, outputOptions, time.fill);
  };
  const toTable = ([name, rows]: (typeof tables)[number]): Plugin => {
    if (isFolder(name)) throw optionError(`${name} is a folder, and a table needs a file, such as table.csv.`);
    const options = { ...outputOptions, fields: undefined, columns: undefined };
    return tableOutput(outputPlugin(name, formats, options, time.fill), rows);
  };
  const timing = names.length > 0 ? [{ ...time, provides: { fileNames: { time: time.fill } } }] : [];
  return { first: [...timing, ...targets.map(toItems)], last: tables.map(toTable) };
}
