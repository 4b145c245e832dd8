import type { Extension } from "@crawl/core";
import type { StoreOptions } from "./store-options.ts";

/**
 * Keeps the crawl in a folder, so that running it again resumes it after any stop, `kill -9` included. After a
 * completed crawl, the next starts afresh. A run that a `judge` hook refuses leaves the lasting storage as it found it.
 *
 * ```ts
 * engine.use(store("state/shop"));
 * ```
 */
export function store(dir: string, options: StoreOptions = {}): Extension {
  const { resumeAfterLimit = true, resumeHeld = false, job = "" } = options;
  return {
    name: "store",
    async frontier({ onTables }) {
      // Loaded here, since `checks` is also used with no state.
      const { LevelTables } = await import("./level/tables.ts");
      return onTables(await LevelTables.open(dir, { resumeAfterLimit, resumeHeld, job }));
    },
  };
}
