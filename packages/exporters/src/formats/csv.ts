import { exportError } from "../errors.ts";
import { batchesOf, type Format, recordOf, type Source } from "./source.ts";

export interface CsvOptions {
  /** The columns, also of SQLite and Parquet. Default: every key that any item has, in the order they were first seen. */
  fields?: readonly string[];
  /** Default: a comma, or a tab for `.tsv`. */
  delimiter?: string;
  /** Puts a `'` before text that a spreadsheet would run as a formula. Default: true. */
  escapeFormulas?: boolean;
  /** Starts with a byte order mark, which Excel needs to read UTF-8. Default: false. */
  bom?: boolean;
}

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

export function csv({ fields, delimiter = ",", escapeFormulas = true, bom = false }: CsvOptions): Format {
  if (!/^[^"\r\n]+$/.test(delimiter)) {
    throw exportError(
      "CRAWL_BAD_OPTION",
      `${JSON.stringify(delimiter)} cannot be a delimiter: it is empty, or has a quote or a line break.`,
    );
  }
  function cell(value: unknown): string {
    if (typeof value === "string") return escapeFormulas && FORMULA.test(value) ? `'${value}` : value;
    return value === null || value === undefined ? "" : JSON.stringify(value);
  }
  return async function* (source) {
    const { stringify } = await import("csv-stringify/sync");
    const columns = fields ?? (await keysIn(source));
    if (columns.length === 0) return;
    // A lone empty cell would be a blank line, which readers pass over.
    const quoted_match = columns.length === 1 ? /[\r\n]|^$/ : /[\r\n]/;
    const options = { delimiter, record_delimiter: "\r\n", quoted_match };
    yield (bom ? "\uFEFF" : "") + stringify([columns.map(cell)], options);
    for await (const items of batchesOf(source)) {
      const rows = items
        .map(recordOf)
        .map((item) => columns.map((key) => cell(Object.hasOwn(item, key) ? item[key] : null)));
      yield stringify(rows, options);
    }
  };
}

async function keysIn(source: Source): Promise<string[]> {
  const keys = new Set<string>();
  for await (const items of batchesOf(source))
    for (const item of items) for (const key in recordOf(item)) keys.add(key);
  return [...keys];
}
