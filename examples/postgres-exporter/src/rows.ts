import type { Row } from "./table.ts";

/** PostgreSQL's index takes no key over about 2,700 bytes. */
const MAX_KEY_BYTES = 2000;
/** In JSON text: the escapes that `jsonb` refuses, a NUL or half a surrogate pair; or an escaped backslash. */
const ESCAPE = /\\(?:(u0000|ud[89a-f]..)|\\)/g;

export function jsonbOf(value: unknown, onReplace: () => void): string {
  return JSON.stringify(value).replace(ESCAPE, (found, refused) => {
    if (!refused) return found;
    onReplace();
    return "\uFFFD";
  });
}

/** An item as a change to the row that has its key: the row's new data, or its deletion if the item is gone. */
export function keyedRow(item: unknown, fields: string[], onReplace: () => void): Omit<Row, "n"> {
  const all: Record<string, unknown> = Object(item);
  const values = fields.map((field) => all[field] ?? "");
  if (values.every((value) => value === "")) throw new Error(`it has no value for the key ${fields.join(", ")}.`);
  const [first] = values;
  const isPlain = values.length === 1 && typeof first === "string" && !first.includes("\0");
  const key = isPlain ? first : JSON.stringify(values.length === 1 ? first : values);
  if (Buffer.byteLength(key) > MAX_KEY_BYTES) throw new Error(`its key is over ${MAX_KEY_BYTES} bytes long.`);
  const { change, before: _, ...current } = all;
  if (change === "gone") return { key, data: null };
  return { key, data: jsonbOf(change === "new" || change === "changed" ? current : all, onReplace) };
}
