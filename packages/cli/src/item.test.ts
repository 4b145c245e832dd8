import sqlite from "node-sqlite3-wasm";
import { crawl } from "../../../test/command.ts";
import { html, readLines, scratch, serve } from "../../../test/support.ts";

test.each([[[]], [["--markdown", "--field", "links[]=a"]], [["--each", "a"]]])(
  "with %j, an incremental run with no changes has every column that a change can fill",
  async (flags) => {
    const site = await serve({ "/": html("Home", "/") });
    const [table, lines] = [scratch("changes.sqlite"), scratch("changes.jsonl")];
    const args = [site.origin, ...flags, "--state", scratch(), "--incremental", "-o", table];
    await crawl(...args, "-o", lines);
    await crawl(...args);
    const database = new sqlite.Database(table);
    const [columns, rows] = [database.all("PRAGMA table_info(items)"), database.all("SELECT * FROM items")];
    database.close();
    expect([columns.map(({ name }) => name), rows]).toEqual([[...Object.keys(readLines(lines)[0]), "movedTo"], []]);
  },
);
