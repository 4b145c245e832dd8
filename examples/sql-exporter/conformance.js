import { test } from "node:test";
import { exporterSuite } from "@crawl/core/testing";
import sqlite from "node-sqlite3-wasm";
import { toSql } from "./dist/index.js";

const suite = exporterSuite(() => {
  const database = new sqlite.Database();
  // SQLite numbers $1, $2 and so on in the order that they first appear, which is the order of the values here.
  const query = (sql, values) => database.run(sql, values);
  return {
    plugin: () => toSql({ query }),
    read: () => database.all("SELECT data FROM items").map(({ data }) => JSON.parse(data)),
    exactlyOnce: true,
    appends: true,
  };
});
for (const { name, run } of suite) test(name, run);
