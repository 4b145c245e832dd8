import type { ExportStart, Plugin } from "@crawl/core";

/** Runs one statement, and settles when it is committed. A `Pool` from `pg` is one. */
export interface Database {
  query: (sql: string, values: (string | number)[]) => unknown;
}

const TABLE = "CREATE TABLE IF NOT EXISTS items (crawl TEXT, n BIGINT, data TEXT NOT NULL, PRIMARY KEY (crawl, n))";
/** Databases limit the values in one statement. */
const ROWS_AT_ONCE = 300;

/** Adds each crawl's items to the table `items`, exactly once. Each row has its crawl's id, and its number in it. */
export function toSql(database: Database): Plugin {
  return {
    name: "sql",
    async setup({ storage, shared }) {
      // The storage lasts until the crawl is over, so a resumed crawl finds its id, and the next gets a new one.
      // Workers keep no position, so each of their runs takes an id of its own.
      const crawl = (await storage.get<string>("crawl")) ?? crypto.randomUUID();
      if (!shared) storage.set("crawl", crawl);
      let count = 0;
      let reject: ExportStart["reject"];
      return {
        exporter: {
          async open(start) {
            ({ reject } = start);
            count = Number(start.position ?? 0);
            await database.query(TABLE, []);
            // These rows were written after the last commit, so their pages will be fetched again.
            await database.query("DELETE FROM items WHERE crawl = $1 AND n >= $2", [crawl, count]);
          },
          async write(items) {
            const texts = items.flatMap((item) => {
              try {
                return JSON.stringify(item);
              } catch (error) {
                reject(item, error);
                return [];
              }
            });
            while (texts.length > 0) {
              const rows = texts.splice(0, ROWS_AT_ONCE);
              const places = rows.map((_, row) => `($1, $${2 * row + 2}, $${2 * row + 3})`);
              const values = rows.flatMap((text) => [count++, text]);
              await database.query(`INSERT INTO items VALUES ${places}`, [crawl, ...values]);
            }
          },
          // Each statement was committed, so there is nothing to flush.
          sync: () => count,
        },
      };
    },
  };
}
