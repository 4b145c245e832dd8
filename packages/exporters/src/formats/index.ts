import { exportError } from "../errors.ts";
import { type CsvOptions, csv } from "./csv.ts";
import { type JsonOptions, json, jsonLines } from "./json.ts";
import { llmsTxt } from "./llms-txt.ts";
import { markdown } from "./markdown.ts";
import { parquet } from "./parquet.ts";
import type { Format } from "./source.ts";
import { sqlite } from "./sqlite.ts";
import type { TableOptions } from "./table.ts";
import { type XmlOptions, xml } from "./xml.ts";

/** Each format takes the options that are its own. */
export interface ExportOptions extends JsonOptions, CsvOptions, TableOptions, XmlOptions {}

const FORMATS = new Map<string, (options: ExportOptions) => Format>([
  ["jsonl", jsonLines],
  ["ndjson", jsonLines],
  ["json", json],
  ["csv", csv],
  ["tsv", (options) => csv({ ...options, delimiter: options.delimiter ?? "\t" })],
  ["xml", xml],
  ["sqlite", sqlite],
  ["parquet", parquet],
  ["md", markdown],
]);

/** The formats that a whole name stands for, since `.txt` by itself says too little. */
export const NAMED = new Map([
  ["llms.txt", llmsTxt],
  ["llms-full.txt", markdown],
]);

export const EXTENSIONS: readonly string[] = [...FORMATS.keys()];

export const extensionOf = (path: string): string => /\.([^./\\]+?)(?:\.gz)?$/.exec(path.toLowerCase())?.[1] ?? "";

export function formatOf(extension: string, path: string, options: ExportOptions): Format {
  const format = FORMATS.get(extension) ?? [...NAMED].find(([name]) => path.toLowerCase().endsWith(name))?.[1];
  if (format) return format(options);
  const known = EXTENSIONS.map((name) => `.${name}`).join(", ");
  throw exportError(
    "CRAWL_BAD_OPTION",
    `Cannot tell a format from the name ${path}. End it in one of ${known}, with or without .gz; or in / for a folder of Markdown files.`,
  );
}
