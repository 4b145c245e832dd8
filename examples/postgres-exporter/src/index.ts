import type { ExportStart, Plugin } from "@crawl/core";
import { jsonbOf, keyedRow } from "./rows.ts";
import { type Row, Table } from "./table.ts";

/**
 * Exports to `postgres://user:password@host/database?table=items&key=sku`. Without `key`, each crawl's items are added
 * to the table. With it, an item replaces the row that has its key, and one that is `gone` deletes that row.
 */
export function toPostgres(address: string): Plugin {
  const url = new URL(address);
  const name = url.searchParams.get("table") ?? "items";
  // PostgreSQL cuts names at 63 bytes, and the staging table's is longer.
  if (!/^\w{1,55}$/.test(name)) throw new Error("A table's name is up to 55 letters, digits and underscores.");
  const keyFields = url.searchParams.getAll("key");
  for (const own of ["table", "key"]) url.searchParams.delete(own);

  return {
    name: "postgres",
    async setup({ storage, shared, logger }) {
      // The storage lasts until the crawl is over, so a resumed crawl finds its id, and the next gets a new one.
      let crawl = (await storage.get<string>("crawl")) ?? crypto.randomUUID();
      if (!shared) storage.set("crawl", crawl);
      const table = new Table(url.href, name);
      let [count, replaced] = [0, 0];
      let reject: ExportStart["reject"];

      function rowOf(item: unknown): Row[] {
        try {
          if (keyFields.length > 0) return [{ ...keyedRow(item, keyFields, () => replaced++), n: count++ }];
          // Each worker of a shared crawl counts from 0.
          const key = shared ? crypto.randomUUID() : `${crawl} ${count}`;
          return [{ key, data: jsonbOf(item, () => replaced++), n: count++ }];
        } catch (error) {
          reject(item, error);
          return [];
        }
      }

      return {
        exporter: {
          async open(start) {
            ({ reject } = start);
            [crawl, count] = [start.sharedId ?? crawl, Number(start.position ?? 0)];
            try {
              await table.open();
              // These rows were written after the last commit, so their pages will be fetched again.
              if (!shared) await table.discard(crawl, count);
            } catch (error) {
              await table.close();
              throw error;
            }
          },
          write: (items) => table.stage(crawl, items.flatMap(rowOf)),
          // Each statement was committed, so there is nothing to flush.
          sync: () => count,
          async publish({ reason }) {
            await table.publish(crawl, shared || reason === "already-finished" ? undefined : count);
            if (replaced > 0) logger.warn(`Characters that PostgreSQL cannot store became \uFFFD: ${replaced}.`);
          },
          async close({ resumable }) {
            try {
              if (!resumable && !shared) await table.discard(crawl, 0);
            } finally {
              await table.close();
            }
          },
        },
      };
    },
  };
}

export default {
  name: "postgres-format",
  provides: { formats: { "postgres:": toPostgres, "postgresql:": toPostgres } },
};
