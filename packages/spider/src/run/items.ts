import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Plugin } from "@crawl/core";
import { exportTo, toCsv, toJson, toJsonl, toXml } from "@crawl/exporters";

type Method<Write> = Write extends (items: never, ...rest: infer Rest) => infer Done ? (...rest: Rest) => Done : never;

/** An array that can write itself to a file. */
export interface Items<Item> extends Array<Item> {
  toJson: Method<typeof toJson>;
  toJsonl: Method<typeof toJsonl>;
  toCsv: Method<typeof toCsv>;
  toXml: Method<typeof toXml>;
}

/** The methods are not enumerable, so it compares and prints as a plain array. */
export function withWriters<Item>(items: Item[]): Items<Item> {
  for (const [name, write] of Object.entries({ toJson, toJsonl, toCsv, toXml })) {
    Object.defineProperty(items, name, { value: (path: string, options?: object) => write(items, path, options) });
  }
  return items as Items<Item>;
}

/** Gathers a crawl's items. With state they go through a file in its folder, and so cover its earlier runs. */
export function collector<Item>(stateDir: string | undefined): { plugin: Plugin<Item>; items: () => Promise<Item[]> } {
  const name = "result.items";
  const items: Item[] = [];
  if (stateDir === undefined) {
    return { plugin: { name, on: { item: ({ item }) => void items.push(item) } }, items: async () => items };
  }
  const path = join(stateDir, "items.jsonl");
  return {
    plugin: { ...exportTo(path), name },
    async items() {
      // A crawl that failed has published no file.
      const file = await open(path).catch((error: NodeJS.ErrnoException) =>
        error.code === "ENOENT" ? undefined : Promise.reject(error),
      );
      for await (const line of file?.readLines() ?? []) items.push(JSON.parse(line));
      await rm(path, { force: true });
      return items;
    },
  };
}
