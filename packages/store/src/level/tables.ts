import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Tables } from "@crawl/core";
import { ClassicLevel } from "classic-level";
import { checkFormat, stamp, stateError } from "../format.ts";
import type { StoreOptions } from "../store-options.ts";
import { beginRun, endRun, REFUSED } from "./ending.ts";
import { keyIn, UNDO, under } from "./keys.ts";

type Changes = Map<string, string | undefined>;

/** Most links are to the same few pages, so this many seen keys are answered from memory. */
const RECENT = 20_000;

/** The frontier's tables in LevelDB. Puts gather in memory, and each flush is one atomic batch. */
export class LevelTables implements Tables {
  readonly durable = true;
  over = false;
  readonly #dir: string;
  readonly #db: ClassicLevel;
  readonly #options: Required<StoreOptions>;
  /** What is not on disk yet, newest first. */
  readonly #layers: [Changes, ...Changes[]] = [new Map()];
  readonly #recent = new Map<string, string>();
  #flushed: Promise<void> = Promise.resolve();
  /** The stamp is raised only with the first write, so a crawl that is refused leaves the folder as it was. */
  #isOlder = false;

  private constructor(dir: string, db: ClassicLevel, options: Required<StoreOptions>) {
    this.#dir = dir;
    this.#db = db;
    this.#options = options;
  }

  static async open(dir: string, options: Required<StoreOptions>): Promise<LevelTables> {
    const { isOlder } = await checkFormat(dir);
    const location = join(dir, "db");
    // Only the owner may read it, since it holds cookies and request headers.
    await mkdir(location, { recursive: true, mode: 0o700 });
    const db = new ClassicLevel(location);
    await db.open().catch(({ cause = {} }: { cause?: Partial<NodeJS.ErrnoException> }) => {
      if (cause.code !== "LEVEL_LOCKED")
        throw stateError("CRAWL_BAD_STATE", `Cannot open the state in ${dir}: ${cause.message}`, cause);
      throw stateError(
        "CRAWL_STATE_IN_USE",
        `The state in ${dir} is in use by another crawl. Wait for it, or use another folder.`,
      );
    });
    const tables = new LevelTables(dir, db, options);
    tables.#isOlder = isOlder;
    const found = await beginRun(db, dir, options).catch((error: unknown) =>
      db.close().then(() => Promise.reject(error)),
    );
    tables.over = found === "published";
    // The key is deleted only with the first flush. So if this run fails at its start, the held one can still be accepted.
    if (found === "held") tables.#layers[0].set(REFUSED, undefined);
    return tables;
  }

  get(table: string, key: string): string | undefined {
    const recent = table === "seen" ? this.#recent.get(key) : undefined;
    if (recent !== undefined) return recent;
    const full = keyIn(table, key);
    const layer = this.#layers.find((changes) => changes.has(full));
    const value = layer ? layer.get(full) : this.#db.getSync(full);
    if (table === "seen" && value !== undefined) {
      if (this.#recent.size >= RECENT) this.#recent.clear();
      this.#recent.set(key, value);
    }
    return value;
  }

  put(table: string, key: string, value: string | undefined): void {
    if (table === "seen") this.#recent.delete(key);
    if (table === "lasting" && this.get(UNDO, key) === undefined) this.put(UNDO, key, this.get(table, key) ?? "");
    this.#layers[0].set(keyIn(table, key), value);
  }

  /** Reads what has been flushed. */
  async *scan(table: string, prefix: string): AsyncIterable<[string, string]> {
    const cut = keyIn(table, "").length;
    await this.#flushed;
    for await (const [key, value] of this.#db.iterator(under(keyIn(table, prefix)))) yield [key.slice(cut), value];
  }

  /** Once one flush has failed, all later ones do, since they would build on changes that were lost. */
  flush(sync: boolean): Promise<void> {
    const [changes] = this.#layers;
    this.#layers.unshift(new Map());
    this.#flushed = this.#flushed.then(async () => {
      await this.#write(changes, sync).catch((error: Error) => {
        const message = `Cannot write the state in ${this.#dir}: ${error.message}. Once that is mended, the same command resumes.`;
        throw stateError("CRAWL_BAD_STATE", message, error);
      });
      this.#layers.pop();
    });
    return this.#flushed;
  }

  async close(end: Parameters<Tables["close"]>[0]): ReturnType<Tables["close"]> {
    try {
      await this.#flushed.catch(() => {});
      return await endRun(this.#db, this.#dir, this.#options, end);
    } finally {
      await this.#db.close();
    }
  }

  async #write(changes: Changes, sync: boolean): Promise<void> {
    if (this.#isOlder) await stamp(this.#dir);
    this.#isOlder = false;
    const batch = this.#db.batch();
    for (const [key, value] of changes) {
      if (value === undefined) batch.del(key);
      else batch.put(key, value);
    }
    await batch.write({ sync });
  }
}
