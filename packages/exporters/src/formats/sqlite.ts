import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { storeIndex } from "../search/text-index.ts";
import { batchesOf, type Format, recordOf, type Source } from "./source.ts";
import { loadSqlite } from "./sqlite-driver.ts";
import { type Column, type ColumnType, columnsOf, type TableOptions, textOf } from "./table.ts";

/** A column with no declared type converts nothing, so that 7 and "007" both stay as they are. */
const DECLARED: Record<ColumnType, string> = {
  boolean: "BOOLEAN",
  integer: "INTEGER",
  real: "REAL",
  text: "TEXT",
  json: "TEXT",
  mixed: "",
};

/** The driver ends a string at a NUL and spoils a lone surrogate, so such text is bound as bytes and cast back. */
const NEEDS_BYTES = /[\0\p{Surrogate}]/u;
const parameter = (n: number): string => `CASE typeof(?${n}) WHEN 'blob' THEN CAST(?${n} AS TEXT) ELSE ?${n} END`;

function cell(value: unknown, type: ColumnType): number | string | Uint8Array | null {
  if (value === null || typeof value === "number") return value;
  if (type === "boolean") return Number(value);
  const text = textOf(value);
  return NEEDS_BYTES.test(text) ? Buffer.from(text) : text;
}

async function fill(path: string, columns: Column[], source: Source): Promise<void> {
  const database = new (await loadSqlite()).Database(path);
  try {
    const declarations = columns.map(({ name, type }) => `"${name.replaceAll('"', '""')}" ${DECLARED[type]}`.trim());
    // It is thrown away if anything fails, so it needs no journal.
    database.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    database.run(`CREATE TABLE items (${declarations.join(", ")})`);
    const insert = database.prepare(`INSERT INTO items VALUES (${columns.map((_, index) => parameter(index + 1))})`);
    try {
      for await (const items of batchesOf(source))
        for (const item of items.map(recordOf)) insert.run(columns.map(({ of, type }) => cell(of(item), type)));
    } finally {
      insert.finalize();
    }
    if (columns.some(({ name }) => name === "markdown")) storeIndex(database, columns);
    database.exec("COMMIT");
  } finally {
    database.close();
  }
}

export function sqlite(options: TableOptions): Format {
  const format: Format = async function* (source, { scratch, warn }) {
    // The driver's lock is a folder, which a kill leaves behind.
    const clear = (): Promise<unknown> =>
      Promise.all([scratch, `${scratch}.lock`].map((path) => rm(path, { force: true, recursive: true })));
    try {
      await clear();
      await fill(scratch, await columnsOf(source, options, warn), source);
      yield* createReadStream(scratch);
    } finally {
      await clear();
    }
  };
  // SQLite would play the old database's journal into the new one.
  return Object.assign(format, { load: loadSqlite, companions: ["-wal", "-shm", "-journal"] });
}
