import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crawlFiles, png } from "../../../../test/downloads.ts";
import { scratch, serve } from "../../../../test/support.ts";
import { idOf } from "../names.ts";
import { Folder } from "./folder.ts";

const named = (names) => JSON.stringify(Object.entries(names).map(([url, name]) => ({ url, name })));
const serveNamed = (names) => serve({ "/": named(names), "/robots.txt": "", "*": ({ url }) => png(url) });
const pathsOf = ({ items }) => items.map(({ path }) => path);

test("a file gets the name that it is given, inside the folder, in every run", async () => {
  const site = await serveNamed({ "/a": "2026/march.png", "/b": "../../out", "/a#again": "copy.png" });
  const dir = scratch();
  for (const keepExisting of [false, true, false]) {
    const run = await crawlFiles(site.origin, { dir, keepExisting });
    expect([pathsOf(run), run.contents]).toEqual([
      ["2026/march.png", "out.png", "copy.png"],
      ["/a", "/b", "/a"],
    ]);
    expect([run.manifest.length, run.warnings, readdirSync(dir).length]).toEqual([3, [], 4]);
  }
  expect(site.hitsOn("/b")).toHaveLength(2);
});

test("of two URLs with one name, the second gets another, with a warning, and keeps it in later runs", async () => {
  const site = await serveNamed({ "/a": "x/same.png", "/b": "x/same.png" });
  const first = await crawlFiles(site.origin);
  expect([first.contents, pathsOf(first).sort(), first.warnings]).toEqual([
    ["/a", "/b"],
    [expect.stringMatching(/^x\/same-\w{16}\.png$/), "x/same.png"],
    [expect.stringContaining("x/same.png is taken")],
  ]);
  site.routes["/"] = named({ "/b": "x/same.png", "/a": "x/same.png" });
  expect(pathsOf(await crawlFiles(site.origin, { dir: first.dir }))).toEqual(pathsOf(first).reverse());
});

test("a name replaces nothing else in the folder, and follows no link out of it", async () => {
  const [dir, outside] = [scratch(), scratch()];
  writeFileSync(join(dir, "mine.png"), "mine");
  writeFileSync(join(dir, "unlisted.png"), "/f");
  mkdirSync(join(dir, "folder.png"));
  symlinkSync(outside, join(dir, "link"));
  const names = { "/a": "mine.png", "/b": "mine.png/b", "/c": "folder.png", "/d": "link/d", "/e": "manifest.jsonl" };
  const site = await serveNamed({ ...names, "/f": "unlisted.png", "/g": "deep/".repeat(200) });
  const run = await crawlFiles(site.origin, { dir });
  expect([run.contents.join(""), pathsOf(run)[5], run.warnings.length]).toEqual(["/a/b/c/d/e/f/g", "unlisted.png", 6]);
  expect([readFileSync(join(dir, "mine.png"), "utf8"), readdirSync(outside)]).toEqual(["mine", []]);
});

test("the name of a deleted file can go to another, which is then not taken for the first", async () => {
  const site = await serveNamed({ "/a": "x.png" });
  const { dir, manifest } = await crawlFiles(site.origin);
  rmSync(join(dir, "x.png"));
  site.routes["/"] = named({ "/b": "x.png" });
  const second = await crawlFiles(site.origin, { dir });
  // As a kill leaves it, with the line of the deleted file.
  writeFileSync(
    join(dir, "manifest.jsonl"),
    [...manifest, ...second.manifest].map((line) => JSON.stringify(line)).join("\n"),
  );
  site.routes["/"] = named({ "/a": "x.png", "/b": "x.png" });
  expect((await crawlFiles(site.origin, { dir, keepExisting: true })).contents).toEqual(["/a", "/b"]);
});

test("a file that is renewed keeps the name that it is listed under", async () => {
  const headers = { "content-type": "image/png", "content-disposition": "inline; filename=other.png" };
  const site = await serve({ "/": '["/a.png"]', "/a.png": { headers, body: "new" } });
  const [dir, url] = [scratch(), `${site.origin}/a.png`];
  const path = `a-${idOf({ url })}.png`;
  writeFileSync(join(dir, path), "old");
  writeFileSync(join(dir, "manifest.jsonl"), JSON.stringify({ url, path, bytes: 3, type: "image/png", sha256: "" }));
  const run = await crawlFiles(site.origin, { dir });
  expect([pathsOf(run), run.contents, run.manifest.length]).toEqual([[path], ["new"], 1]);
});

test("a worker that opens a shared folder leaves the files that others are writing, and clears abandoned ones", async () => {
  const dir = scratch();
  writeFileSync(join(dir, ".partial-abandoned"), "");
  utimesSync(join(dir, ".partial-abandoned"), new Date(0), new Date(0));
  const first = await Folder.open(dir, { shared: true });
  async function* body() {
    yield Buffer.from("wh");
    await (await Folder.open(dir, { shared: true })).close();
    yield Buffer.from("ole");
  }
  const path = await first.save("0".repeat(16), { url: "", path: `a-${"0".repeat(16)}`, type: null }, body(), false);
  await first.close();
  expect([readFileSync(join(dir, path), "utf8"), readdirSync(dir).sort()]).toEqual(["whole", [path, "manifest.jsonl"]]);
});
