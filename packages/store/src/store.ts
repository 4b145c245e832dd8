import type { Extension } from "@crawl/core";
import { type IsOver, LevelTables } from "./tables.ts";

export interface StoreOptions {
  /** Whether a crawl that stopped at a limit is kept, to go on under a higher one. Default: true. */
  resumeAfterLimit?: boolean;
}

/**
 * Keeps the crawl in a folder, so that running it again resumes it after any stop, `kill -9` included. After a
 * completed crawl, the next starts afresh.
 *
 * ```ts
 * engine.use(store("state/shop"));
 * ```
 */
export function store(dir: string, { resumeAfterLimit = true }: StoreOptions = {}): Extension {
  const isOver: IsOver = ({ over, atLimit = false }) => over || (atLimit && !resumeAfterLimit);
  return { name: "store", frontier: async ({ onTables }) => onTables(await LevelTables.open(dir, isOver)) };
}
