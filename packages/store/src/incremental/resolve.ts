import type { Context } from "@crawl/core";
import { asRecord, type Fields } from "../record.ts";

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
