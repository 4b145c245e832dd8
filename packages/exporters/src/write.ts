import { buildFile } from "./files/build-file.ts";
import { Output } from "./files/output.ts";
import type { CsvOptions } from "./formats/csv.ts";
import { type ExportOptions, extensionOf, formatOf } from "./formats/index.ts";
import type { JsonOptions } from "./formats/json.ts";
import type { XmlOptions } from "./formats/xml.ts";
import { toLines } from "./lines.ts";

type Items = Iterable<unknown> | AsyncIterable<unknown>;

export interface WriteOptions {
  /** Hears of an item that is not JSON, such as a cycle, and is left out. Default: `process.emitWarning`. */
  onReject?: (item: unknown, error: unknown) => void;
}

async function write(
  extension: string,
  items: Items,
  path: string,
  options: ExportOptions & WriteOptions = {},
): Promise<void> {
  const { onReject = (_, error) => process.emitWarning(`An item was left out of ${path}: ${error}`) } = options;
  const build = buildFile(path, formatOf(extension, path, options), process.emitWarning);
  const file = await Output.open(path, path);
  try {
    let lines = "";
    for await (const item of items) {
      lines += toLines([item], onReject);
      if (lines.length < 65_536) continue;
      await file.append(lines);
      lines = "";
    }
    await file.append(lines);
    await file.publish(build);
  } finally {
    await file.close(false);
  }
}

/** Writes any iterable as JSON Lines. As with the others, the file appears whole, and is gzipped if it ends in `.gz`. */
export const toJsonl = (items: Items, path: string, options?: WriteOptions): Promise<void> =>
  write("jsonl", items, path, options);

/** Writes any iterable as one JSON array. */
export const toJson = (items: Items, path: string, options?: JsonOptions & WriteOptions): Promise<void> =>
  write("json", items, path, options);

/**
 * Writes any iterable as CSV, or as TSV if the name says so. Nested values become JSON.
 *
 * ```ts
 * await toCsv(walkSitemaps("https://example.com"), "pages.csv", { fields: ["loc", "lastmod"] });
 * ```
 */
export const toCsv = (items: Items, path: string, options?: CsvOptions & WriteOptions): Promise<void> =>
  write(extensionOf(path) === "tsv" ? "tsv" : "csv", items, path, options);

/** Writes any iterable as XML. A key that cannot be a tag is changed, and kept in a `name` attribute. */
export const toXml = (items: Items, path: string, options?: XmlOptions & WriteOptions): Promise<void> =>
  write("xml", items, path, options);
