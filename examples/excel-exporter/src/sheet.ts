import type { SheetData } from "write-excel-file/node";

/** Excel's limits. */
export const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
const MAX_CELL_CHARS = 32_767;

/** What XML cannot hold, and text that looks like the `_x0001_` in which Excel stores it. */
const NEEDS_ESCAPE = /[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|_(?=x[\da-fA-F]{4}_)/gu;
const escaped = (text: string): string =>
  text.replace(NEEDS_ESCAPE, (char) => `_x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`);

/** A header and a row for each item. A text is always a text cell, so Excel never runs it or reads it as a number. */
export function sheetOf(items: Record<string, unknown>[], warn: (message: string) => void): SheetData {
  const keys = [...new Set(items.flatMap(Object.keys))];
  const columns = keys.slice(0, MAX_COLUMNS);
  let cut = 0;
  function cellOf(value: unknown): string | number | boolean | null {
    if (value === null || typeof value === "number" || typeof value === "boolean") return value;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    if (text.length > MAX_CELL_CHARS) cut++;
    return escaped(text.slice(0, MAX_CELL_CHARS));
  }
  const header = columns.map((key) => ({ value: escaped(key), fontWeight: "bold" as const }));
  const rows = items.map((item) => columns.map((key) => (Object.hasOwn(item, key) ? cellOf(item[key]) : null)));
  if (cut > 0) warn(`Cells that were cut at Excel's limit of ${MAX_CELL_CHARS} characters: ${cut}.`);
  if (keys.length > MAX_COLUMNS) warn(`Keys past Excel's limit of ${MAX_COLUMNS} columns are left out.`);
  return [header, ...rows];
}
