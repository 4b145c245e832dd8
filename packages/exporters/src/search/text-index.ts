import type { Database, QueryResult } from "node-sqlite3-wasm";
import type { Column } from "../formats/table.ts";
import { entryOf, type Item } from "./entry.ts";

/** Raise it whenever the index's columns, its tokenizer or `entryOf` change. */
const VERSION = 1;
const CHANGES = ["INSERT", "UPDATE", "DELETE"];

export const FTS_COLUMNS = "title, headings, body, tokenize = 'porter unicode61 remove_diacritics 2'";

/** What a file says of itself. */
export interface IndexInfo {
  /** Whether `search_index` is there, is of this version, and matches the items. */
  isUsable: boolean;
  /** Turns a row of `items` back into the item. */
  itemOf: (row: QueryResult) => Item;
}

function parsed(value: unknown): unknown {
  try {
    return JSON.parse(String(value));
  } catch {
    // The cell was edited, or a field of the user's has the name of a chunk's.
    return value;
  }
}

function itemReader(database: Database, jsonColumns: readonly string[]): IndexInfo["itemOf"] {
  const booleans = database.all("SELECT name FROM pragma_table_info('items') WHERE type = 'BOOLEAN'");
  const isBoolean = new Set(booleans.map(({ name }) => name));
  function restored(name: string, value: unknown): unknown {
    if (value === null) return null;
    if (jsonColumns.includes(name)) return parsed(value);
    return isBoolean.has(name) ? Boolean(value) : typeof value === "bigint" ? Number(value) : value;
  }
  return (row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, restored(name, value)]));
}

/** Makes `search_index`, in the file or in memory. It holds no copy of the text, only the `rowid` of each item. */
export function buildIndex(database: Database, schema: "main" | "temp", itemOf: IndexInfo["itemOf"]): void {
  database.exec(`CREATE VIRTUAL TABLE ${schema}.search_index USING fts5(${FTS_COLUMNS}, content = '')`);
  const rows = database.prepare("SELECT _rowid_ AS _rowid_, * FROM items");
  const insert = database.prepare(
    `INSERT INTO ${schema}.search_index (rowid, title, headings, body) VALUES (?, ?, ?, ?)`,
  );
  try {
    for (const { _rowid_: id, ...row } of rows.iterate())
      if (row.change !== "gone") insert.run([id as number, ...entryOf(itemOf(row as QueryResult))]);
  } finally {
    rows.finalize();
    insert.finalize();
  }
}

/** Adds the index to a new file. Its triggers only mark it as stale, so a SQLite with no FTS5 can still edit the items. */
export function storeIndex(database: Database, columns: readonly Column[]): void {
  const jsonColumns = columns.flatMap(({ name, type }) => (type === "json" ? name : []));
  buildIndex(database, "main", itemReader(database, jsonColumns));
  database.exec("CREATE TABLE search_info (version INTEGER, stale BOOLEAN, json_columns TEXT)");
  database.run("INSERT INTO search_info VALUES (?, 0, ?)", [VERSION, JSON.stringify(jsonColumns)]);
  for (const change of CHANGES)
    database.exec(
      `CREATE TRIGGER search_${change.toLowerCase()} AFTER ${change} ON items BEGIN UPDATE search_info SET stale = 1; END`,
    );
}

export function readIndexInfo(database: Database): IndexInfo {
  const names = database.all("SELECT name FROM sqlite_schema").map(({ name }) => name);
  const info = names.includes("search_info") ? database.get("SELECT * FROM search_info") : null;
  // The triggers go with the table, if it is dropped and made again.
  const isWhole = ["index", ...CHANGES].every((part) => names.includes(`search_${part.toLowerCase()}`));
  return {
    isUsable: isWhole && info?.version === VERSION && !info.stale,
    itemOf: itemReader(database, info ? JSON.parse(String(info.json_columns)) : ["headings"]),
  };
}
