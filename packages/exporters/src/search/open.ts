import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Database } from "node-sqlite3-wasm";
import { exportError } from "../errors.ts";
import { loadSqlite } from "../formats/sqlite-driver.ts";

const ADVICE = "Make one with: crawl URL --chunks 1500 -o FILE.sqlite";

function linkOrCopy(from: string, to: string): void {
  try {
    symlinkSync(resolve(from), to);
  } catch {
    // Windows lets few users make links.
    copyFileSync(from, to);
  }
}

/**
 * Lends a task a crawl's SQLite file, to read. The driver locks a file by making a folder beside it, which would fail in
 * a read-only folder and shut out a second search. So the file is opened by a link in a folder of its own.
 */
export async function withDatabase<T>(path: string, task: (database: Database) => T): Promise<T> {
  const refusal = (cause: string): Error => exportError("CRAWL_BAD_OPTION", `Cannot search ${path}: ${cause}`);
  if (!existsSync(path) || !statSync(path).isFile()) throw refusal(`there is no such file. ${ADVICE}`);
  if (/\.gz$/i.test(path)) throw refusal("it is compressed. Unpack it with gunzip first.");
  if (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size)
    throw refusal(`another program has changes to it in ${path}-wal. Close that program first.`);
  const { Database, SQLite3Error } = await loadSqlite();
  const folder = mkdtempSync(join(tmpdir(), "crawl-search-"));
  let database: Database | undefined;
  try {
    linkOrCopy(path, join(folder, "items.sqlite"));
    database = new Database(join(folder, "items.sqlite"), { readOnly: true });
    // The driver opens a file that was switched to WAL mode only with this.
    database.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN");
    if (!database.get("SELECT 1 FROM pragma_table_info('items')")) throw refusal(`it has no table "items". ${ADVICE}`);
    return task(database);
  } catch (error) {
    throw error instanceof SQLite3Error ? refusal(`${error.message}. ${ADVICE}`) : error;
  } finally {
    database?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
