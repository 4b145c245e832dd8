import type { Database } from "node-sqlite3-wasm";
import { exportError } from "../errors.ts";
import { entryOf, type Item, trailOf } from "./entry.ts";
import { withDatabase } from "./open.ts";
import { buildIndex, FTS_COLUMNS, readIndexInfo } from "./text-index.ts";
import { queryOf, rejoined } from "./words.ts";

/** What `search` takes. */
export interface SearchOptions {
  /** The most results. Default: 10. */
  limit?: number;
  /** Told if the file holds one run's changes, and so perhaps not the whole site. Default: nobody is. */
  onWarning?: (warning: { message: string }) => void;
}

/** A page or a chunk that `search` found. */
export interface SearchHit {
  /** The item's address, with a chunk's anchor. It is `null` for an item that has no `url`. */
  url: string | null;
  /** The headings that lead to it; or else the page's title. */
  trail: string[];
  /** About 30 words around the best match, as plain text on one line. */
  snippet: string;
  /** The item as it was exported. */
  item: Record<string, unknown>;
}

/** A match in a heading counts for more than one in the title, which all the chunks of a page share. */
const BEST = `SELECT rowid FROM search_index WHERE search_index MATCH ? ORDER BY bm25(search_index, 2, 5, 1), rowid LIMIT ?`;

/** The index has no text to cut a snippet from, so each result is indexed again by itself. */
function snippetOf(database: Database, item: Item, query: string): string {
  database.exec(`CREATE VIRTUAL TABLE IF NOT EXISTS temp.hit USING fts5(${FTS_COLUMNS}); DELETE FROM hit`);
  database.run("INSERT INTO hit VALUES (?, ?, ?)", entryOf(item));
  const found = database.get("SELECT snippet(hit, 2, '', '', '…', 32) AS text FROM hit WHERE hit MATCH ?", query);
  const text = rejoined(String(found?.text ?? "")).replace(/\s+/g, " ");
  // One word may be of any length.
  return text.replace(/^(.{400}).+/su, "$1…").trim();
}

function addressOf({ url, anchor }: Item): string | null {
  if (typeof url !== "string") return null;
  return typeof anchor === "string" && anchor && !url.includes("#") ? url + new URL(`x:#${anchor}`).hash : url;
}

/**
 * Ranks the pages or chunks in a crawl's SQLite file for a question in plain words, best first.
 *
 * ```ts
 * const [best] = await search("manual.sqlite", "how do I descale the kettle?");
 * ```
 */
export async function search(path: string, question: string, options: SearchOptions = {}): Promise<SearchHit[]> {
  const { limit = 10, onWarning } = options;
  if (!Number.isSafeInteger(limit) || limit < 1)
    throw exportError("CRAWL_BAD_OPTION", `limit must be a whole number, 1 or more, not ${limit}.`);
  const query = queryOf(question);
  return withDatabase(path, (database) => {
    const { isUsable, itemOf } = readIndexInfo(database);
    // SQLite looks for a table in `temp` first.
    if (!isUsable) buildIndex(database, "temp", itemOf);
    if (database.get("SELECT 1 FROM pragma_table_info('items') WHERE name = 'change'"))
      onWarning?.({ message: `${path} holds only one run's changes. For the whole site, search its --snapshot.` });
    return database.all(BEST, [query, limit]).map(({ rowid }) => {
      const item = itemOf(database.get("SELECT * FROM items WHERE _rowid_ = ?", rowid as number) ?? {});
      const trail = trailOf(item).length > 0 ? trailOf(item) : trailOf({ heading: item.title });
      return { url: addressOf(item), trail, snippet: snippetOf(database, item, query), item };
    });
  });
}
