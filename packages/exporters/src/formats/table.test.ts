import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { exporterSuite } from "@crawl/core/testing";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { crawlWith } from "../../../../test/engine.ts";
import { describeWith } from "../../../../test/programs.ts";
import { scratch, serve, times } from "../../../../test/support.ts";
import { exportTo } from "../index.ts";

const query = (path, sql) =>
  JSON.parse(execFileSync("sqlite3", ["-json", path, sql], { encoding: "utf8", maxBuffer: 2 ** 26 }) || "[]");
const bufferOf = (path) => new Uint8Array(readFileSync(path)).buffer;

const READERS = {
  sqlite: {
    describe: describeWith("sqlite3"),
    rows: (path) => query(path, "SELECT * FROM items"),
    columns: (path) => query(path, "PRAGMA table_info(items)").map(({ name, type }) => [name, type]),
    types: ["INTEGER", "REAL", "BOOLEAN", "TEXT", "TEXT", "", "TEXT", "INTEGER"],
    values: [
      [1, 1, 1, "007", '["a"]', 7, null, null],
      [2 ** 53 - 1, 2.5, 0, "", '{"b":null}', "007", null, null],
      [null, null, null, null, null, "true", null, -1],
    ],
  },
  parquet: {
    describe,
    rows: (path) => parquetReadObjects({ file: bufferOf(path) }),
    columns: (path) =>
      parquetMetadata(bufferOf(path))
        .schema.slice(1)
        .map((each) => [each.name, each.converted_type ?? each.type]),
    types: ["INT64", "DOUBLE", "BOOLEAN", "UTF8", "UTF8", "UTF8", "UTF8", "INT64"],
    values: [
      [1n, 1, true, "007", '["a"]', "7", null, null],
      [2n ** 53n - 1n, 2.5, false, "", '{"b":null}', "007", null, null],
      [null, null, null, null, null, "true", null, -1n],
    ],
  },
};

async function exported(path, items, options) {
  const { origin } = await serve({ "/": "" });
  const { warnings } = await crawlWith(origin, { handlers: { parse: () => items }, plugins: exportTo(path, options) });
  expect(readdirSync(dirname(path))).toHaveLength(1);
  return warnings;
}

for (const [extension, { describe, rows, columns, types, values }] of Object.entries(READERS)) {
  describe(`.${extension}`, () => {
    const newPath = () => scratch(`out.${extension}`);
    const suite = exporterSuite(() => {
      const path = newPath();
      return { plugin: () => exportTo(path), read: () => rows(path), exactlyOnce: true };
    });
    for (const { name, run } of suite) test(name, run);

    test("has a typed column for every key, late ones too", async () => {
      const path = newPath();
      await exported(path, [
        { int: 1, real: 1, bool: true, text: "007", json: ["a"], mixed: 7, none: null },
        { int: 2 ** 53 - 1, real: 2.5, bool: false, text: "", json: { b: null }, mixed: "007" },
        { int: null, mixed: true, constructor: -1 },
      ]);
      expect(columns(path).map(([, type]) => type)).toEqual(types);
      expect((await rows(path)).map(Object.values)).toEqual(values);
    });

    test("has the `columns` that no item has, and every other key too", async () => {
      const path = newPath();
      await exported(path, [{ extra: "kept", url: "a" }], { columns: ["url", "before"] });
      expect(await rows(path)).toEqual([{ url: "a", before: null, extra: "kept" }]);
    });

    test("keeps odd keys, and parts those that differ only in case", async () => {
      const path = newPath();
      const keys = ['"); DROP TABLE items; --', "a.b", "?1", "price", "Price", "price_2", "", "a\0b", "名前"];
      const warnings = await exported(path, [Object.fromEntries(keys.map((key, n) => [key, `v${n}`]))]);
      const names = [...keys.slice(0, 4), "Price_3", "price_2", "_", "a_b", "名前"];
      expect(await rows(path)).toEqual([Object.fromEntries(names.map((name, n) => [name, `v${n}`]))]);
      expect([warnings.length, warnings[0]]).toEqual([3, `${path}: the key "Price" is in the column "Price_3".`]);
    });

    test("loses no key to the limit on columns", async () => {
      const path = newPath();
      const warnings = await exported(path, [Object.fromEntries(times(2001, (n) => [`k${n}`, "v"])), { k0: "w" }]);
      const found = (await rows(path)).map((row) => [Object.keys(row).length, row.k1998, row._rest]);
      expect(found).toEqual([
        [2000, "v", '{"k1999":"v","k2000":"v"}'],
        [2000, null, null],
      ]);
      expect(warnings).toEqual([expect.stringMatching(/more than 1999 keys/)]);
    });

    test("has only the columns in fields", async () => {
      const path = newPath();
      await exported(path, [{ a: "1", b: "2" }, "bare"], { fields: ["value", "b"] });
      expect(await rows(path)).toEqual([
        { value: null, b: "2" },
        { value: "bare", b: null },
      ]);
    });
  });
}

READERS.sqlite.describe("SQLite", () => {
  test("keeps the text after a NUL, and stays valid UTF-8", async () => {
    const path = scratch("out.sqlite");
    await exported(path, [{ a: "a\0b" }, { a: "\ud800" }]);
    expect(query(path, "SELECT typeof(a) || hex(a) AS a FROM items")).toEqual([
      { a: "text610062" },
      { a: "textEFBFBD" },
    ]);
  });

  test("does not leave the old database's journals beside the new one", async () => {
    const path = scratch("out.sqlite");
    for (const suffix of ["", "-wal", "-shm", "-journal", ".partial.new.tmp"]) writeFileSync(path + suffix, "old");
    await exported(path, [{ a: 1 }]);
    expect(query(path, "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });
});

test("Parquet is written in row groups, so that memory stays flat", async () => {
  const [path, items] = [scratch("out.parquet"), times(90, (n) => ({ text: `${n}`.padEnd(100_000, "x") }))];
  await exported(path, items);
  expect([parquetMetadata(bufferOf(path)).row_groups.length, await READERS.parquet.rows(path)]).toEqual([3, items]);
});
