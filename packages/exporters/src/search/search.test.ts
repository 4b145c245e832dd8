import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import sqlite from "node-sqlite3-wasm";
import { scratch } from "../../../../test/support.ts";
import { exportTo, search } from "../index.ts";

async function fileOf(items) {
  const path = scratch("items.sqlite");
  const { exporter } = exportTo(path).setup();
  await exporter.open({ reject() {} });
  await exporter.write(items);
  await exporter.publish({ reason: "completed" });
  await exporter.close({ resumable: false });
  return path;
}

function edit(path, sql) {
  const database = new sqlite.Database(path);
  database.exec(sql);
  database.close();
}

const chunk = (anchor, heading, markdown) => ({
  url: "https://tea.test/manual",
  title: "Manual",
  headings: ["Manual", heading],
  anchor,
  draft: false,
  markdown,
});
const MANUAL = [
  chunk("faq", "How do I ask?", "How do I do it? What do I do? How?"),
  chunk("water", "Water", "Hard water leaves scale, so see descaling. Soft water is better for every leaf."),
  chunk("de scaling", "Descaling", "Fill the **kettle** with [vinegar](https://shop.test/acid_(5)), and wait."),
  chunk("de", "Pflege", "Die Kanne spülen."),
  chunk("zh", "保养", "每月给水壶除垢一次。"),
];
const anchorsOf = async (...args) => (await search(...args)).map(({ item }) => item.anchor);

test("a question gives the best section first, with its address, trail, snippet and item", async () => {
  const hits = await search(await fileOf(MANUAL), "How do I descale my samovar?");
  expect(hits).toEqual([
    {
      url: "https://tea.test/manual#de%20scaling",
      trail: ["Manual", "Descaling"],
      snippet: "Fill the kettle with vinegar, and wait.",
      item: MANUAL[2],
    },
    expect.objectContaining({ item: MANUAL[1] }),
  ]);
});

test.each([
  ["how do I", ["faq"]],
  ["SPULEN", ["de"]],
  ["spu\u0308len", ["de"]],
  ["怎么给水壶除垢", ["zh"]],
  ["acid", []],
  ['title:vinegar NOT "(kettle* NEAR', ["de scaling"]],
])("%s finds %j", async (question, anchors) => {
  expect(await anchorsOf(await fileOf(MANUAL), question)).toEqual(anchors);
});

test("no character of a question is query syntax", async () => {
  const path = await fileOf(MANUAL);
  const noise = fc.string({
    unit: fc.oneof(fc.constantFrom(..."\"'*^:(){}+-\0 ", "AND", "NOT"), fc.string({ unit: "binary" })),
  });
  const finds = async (text) => expect(await anchorsOf(path, `${text} vinegar`)).toContain("de scaling");
  await fc.assert(fc.asyncProperty(noise, finds), { seed: 1, numRuns: 40 });
});

test("the index in the file is used until the items are edited", async () => {
  const path = await fileOf(MANUAL);
  edit(path, "INSERT INTO search_index (rowid, body) VALUES (1, 'planted')");
  expect(await anchorsOf(path, "planted")).toEqual(["faq"]);
  edit(
    path,
    "DELETE FROM items WHERE anchor = 'faq'; UPDATE items SET markdown = 'Lemon.' WHERE anchor = 'de'; VACUUM",
  );
  expect(await anchorsOf(path, "planted lemon")).toEqual(["de"]);
});

test("items with no Markdown get no index, and are searched by their other texts", async () => {
  const path = await fileOf([{ url: "https://tea.test/pot", name: "Kettle" }, { name: "Glass pot" }]);
  expect(await search(path, "pots")).toMatchObject([{ url: null, trail: [], snippet: "Glass pot" }]);
  expect(() => edit(path, "SELECT * FROM search_index")).toThrow(/no such table/);
});

test("a feed of changes is warned of, and what is gone is not found", async () => {
  const path = await fileOf(MANUAL.map((item) => ({ ...item, change: item.anchor === "water" ? "gone" : "new" })));
  const warnings = [];
  const onWarning = ({ message }) => warnings.push(message);
  expect(await anchorsOf(path, "descaling", { onWarning })).toEqual(["de scaling"]);
  expect(warnings).toEqual([expect.stringContaining("--snapshot")]);
});

test("a search takes no lock beside the file, and reads one in WAL mode", async () => {
  const path = await fileOf(MANUAL);
  edit(path, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL");
  mkdirSync(`${path}.lock`);
  expect(await anchorsOf(path, "descaling", { limit: 1 })).toEqual(["de scaling"]);
  expect(readdirSync(dirname(path))).toEqual(["items.sqlite", "items.sqlite.lock"]);
});

// It is what users have on disk. Never write it again.
test("a file with the first version of the index is searched", async () => {
  const path = scratch("manual.sqlite");
  copyFileSync("test/fixtures/search-1.sqlite", path);
  expect(await search(path, "descale")).toMatchObject([{ trail: ["Manual", "Descaling"] }]);
});

test("a wrong file or question is refused with the cause", async () => {
  const [path, other] = [await fileOf(MANUAL), scratch("other.sqlite")];
  await expect(search(path, " ?! ")).rejects.toThrow("Give some words");
  await expect(search(path, "tea ".repeat(501))).rejects.toThrow("limit of 2000");
  await expect(search(other, "tea")).rejects.toThrow(/other.sqlite: there is no such file/);
  edit(other, "CREATE TABLE notes (text)");
  await expect(search(other, "tea")).rejects.toThrow(/no table "items"/);
  writeFileSync(other, '{"url":"https://tea.test/"}\n');
  await expect(search(other, "tea")).rejects.toThrow(/not a database/);
});
