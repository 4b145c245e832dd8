import type { Context } from "@crawl/core";
import { asRecord, type Fields } from "../record.ts";

declare module "@crawl/core" {
  interface Provides {
    /** Each gives a copy of an item with the values that were not final when its page was read, such as a file's path. */
    resolvers: Record<string, (item: unknown) => Promise<unknown>>;
  }
}

/** Fills in what a remembered item lacks, such as the paths of its files. It is `undefined` if no plugin has any. */
export function resolverOf(context: Context): ((item: Fields) => Promise<Fields>) | undefined {
  const resolvers = Object.values(context.provided("resolvers"));
  if (resolvers.length === 0) return undefined;
  return async (item) => {
    let resolved: unknown = item;
    for (const resolve of resolvers) resolved = await resolve(resolved);
    return asRecord(resolved);
  };
}
