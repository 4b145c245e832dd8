import pg from "pg";

/** An item on its way to the table. */
export interface Row {
  key: string;
  /** Its number within its crawl. */
  n: number;
  /** The item as JSON; or `null`, to delete the row that has this key. */
  data: string | null;
}

/** The table that readers see, and beside it the one where a crawl's rows wait until they are published. */
export class Table {
  readonly #client: pg.Client;
  readonly #name: string;
  readonly #staging: string;

  constructor(connectionString: string, name: string) {
    this.#client = new pg.Client({ connectionString, connectionTimeoutMillis: 30_000 });
    // A lost connection fails the next query. With no listener, it would crash the process first.
    this.#client.on("error", () => {});
    this.#name = pg.escapeIdentifier(name);
    this.#staging = pg.escapeIdentifier(`${name}_staging`);
  }

  async open(): Promise<void> {
    await this.#client.connect();
    // The lock is for workers that start together. The SELECT refuses someone else's table before the crawl.
    await this.#client.query(`
      SELECT pg_advisory_xact_lock(hashtext('crawl: create tables'));
      CREATE TABLE IF NOT EXISTS ${this.#name} (key text PRIMARY KEY, crawl text, n bigint, data jsonb NOT NULL);
      CREATE TABLE IF NOT EXISTS ${this.#staging} (key text NOT NULL, crawl text, n bigint, data jsonb);
      SELECT key, crawl, n, data FROM ${this.#name} LIMIT 0`);
  }

  /** Drops a crawl's waiting rows from number `from` on. */
  async discard(crawl: string, from: number): Promise<void> {
    // A killed run's last statement may still be running. Its lock lasts until that is over.
    await this.#client.query("SELECT pg_advisory_lock(hashtext($1))", [crawl]);
    await this.#client.query(`DELETE FROM ${this.#staging} WHERE crawl = $1 AND n >= $2`, [crawl, from]);
  }

  async stage(crawl: string, rows: Row[]): Promise<void> {
    await this.#client.query(
      `INSERT INTO ${this.#staging} SELECT key, $1, n, data::jsonb
       FROM unnest($2::text[], $3::bigint[], $4::text[]) AS given (key, n, data)`,
      [crawl, rows.map(({ key }) => key), rows.map(({ n }) => n), rows.map(({ data }) => data)],
    );
  }

  /**
   * Moves a crawl's waiting rows into the table, all at once. Doing it twice does no harm. `count` is how many rows the
   * crawl has now, which takes back any later ones that an earlier run of it published.
   */
  async publish(crawl: string, count: number | undefined): Promise<void> {
    await this.#client.query("BEGIN");
    if (count !== undefined)
      await this.#client.query(`DELETE FROM ${this.#name} WHERE crawl = $1 AND n >= $2`, [crawl, count]);
    await this.#client.query(
      `WITH moved AS (DELETE FROM ${this.#staging} WHERE crawl = $1 RETURNING *),
            latest AS (SELECT DISTINCT ON (key) * FROM moved ORDER BY key, n DESC),
            gone AS (DELETE FROM ${this.#name} WHERE key IN (SELECT key FROM latest WHERE data IS NULL))
       INSERT INTO ${this.#name} (key, crawl, n, data) SELECT key, crawl, n, data FROM latest WHERE data IS NOT NULL
       ON CONFLICT (key) DO UPDATE SET crawl = excluded.crawl, n = excluded.n, data = excluded.data`,
      [crawl],
    );
    await this.#client.query("COMMIT");
  }

  close(): Promise<void> {
    return this.#client.end();
  }
}
