import type { CsvOptions } from "./csv.ts";
import { batchesOf, recordOf, type Source } from "./source.ts";

/** The options of SQLite and Parquet. */
export interface TableOptions extends Pick<CsvOptions, "fields"> {
  /** Columns that a SQLite or Parquet table has even if no item does. Other keys come after them. Default: none. */
  columns?: readonly string[];
}

/** `json` holds arrays and objects. `mixed` has values of several of the other types. */
export type ColumnType = "boolean" | "integer" | "real" | "text" | "json" | "mixed";

export interface Column {
  name: string;
  type: ColumnType;
  /** An item's value for it, or `null`. */
  of: (item: Record<string, unknown>) => unknown;
}

/** SQLite allows 2,000 columns, and the last is kept for the keys that get none. */
const MAX_KEYS = 1999;

function typeOf(value: unknown): ColumnType {
  if (typeof value === "number") return Number.isSafeInteger(value) ? "integer" : "real";
  if (typeof value === "string") return "text";
  return typeof value === "boolean" ? "boolean" : "json";
}

function widen(known: ColumnType | undefined, value: unknown): ColumnType | undefined {
  if (value === null) return known;
  const type = typeOf(value);
  if (known === undefined || known === type) return type;
  return [known, type].every((each) => each === "integer" || each === "real") ? "real" : "mixed";
}

/** Reads all the items to find a table's columns: `fields`, or else `columns` and every other key, as first seen. */
export async function columnsOf(
  source: Source,
  { fields, columns: always }: TableOptions,
  warn: (message: string) => void,
): Promise<Column[]> {
  const types = new Map<string, ColumnType | undefined>(
    (fields ?? always)?.slice(0, MAX_KEYS).map((key) => [key, undefined]),
  );
  const chosen = fields && new Set(fields);
  const isLeftOver = (key: string): boolean => !types.has(key) && (chosen?.has(key) ?? true);
  let overflows = false;
  for await (const items of batchesOf(source)) {
    for (const item of items.map(recordOf)) {
      for (const key in item) {
        if (types.has(key) || (!chosen && types.size < MAX_KEYS)) types.set(key, widen(types.get(key), item[key]));
        else overflows ||= isLeftOver(key);
      }
    }
  }
  // A table needs a column, even with no rows.
  if (types.size === 0) types.set("url", undefined);
  const nameFor = namer([...types.keys()]);
  const columns = [...types].map(([key, type = "text"]): Column => {
    const name = nameFor(key);
    if (name !== key) warn(`the key ${JSON.stringify(key)} is in the column ${JSON.stringify(name)}.`);
    return { name, type, of: (item) => (Object.hasOwn(item, key) ? item[key] : null) };
  });
  if (!overflows) return columns;
  const name = nameFor("_rest");
  warn(`there are more than ${MAX_KEYS} keys, so the later ones are in the column "${name}", as JSON.`);
  const rest: Column["of"] = (item) => {
    const entries = Object.entries(item).filter(([key]) => isLeftOver(key));
    return entries.length > 0 ? Object.fromEntries(entries) : null;
  };
  return [...columns, { name, type: "json", of: rest }];
}

/** Gives each key a column name. SQL ignores letter case, so `price` after `Price` becomes `price_2`, unless that is a key too. */
function namer(keys: string[]): (key: string) => string {
  const reserved = new Set(keys.map((key) => key.toLowerCase()));
  const given = new Set<string>();
  return (key) => {
    const legal = key.replace(/[\0\p{Surrogate}]/gu, "_") || "_";
    const isFree = (name: string): boolean =>
      !given.has(name.toLowerCase()) && (name === key || !reserved.has(name.toLowerCase()));
    let name = legal;
    for (let number = 2; !isFree(name); number++) name = `${legal}_${number}`;
    given.add(name.toLowerCase());
    return name;
  };
}

export const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
