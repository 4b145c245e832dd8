import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { exporterSuite } from "@crawl/core/testing";
import fc from "fast-check";
import { crawlWith } from "../../../../test/engine.ts";
import { filesIn, readDocument, readFolder } from "../../../../test/read-folder.ts";
import { scratch, serve, times } from "../../../../test/support.ts";
import { exportTo } from "../index.ts";

const suite = exporterSuite(() => {
  const folder = scratch("new/docs/");
  return { plugin: () => exportTo(folder), read: () => readFolder(folder), exactlyOnce: true };
});
for (const { name, run } of suite) test(name, run);

const SITE = "https://site.test";
const page = (path, more) => ({ url: SITE + path, ...more });
const gone = (path) => page(path, { change: "gone" });
async function exported(folder, items) {
  const { origin } = await serve({ "/": "" });
  return (await crawlWith(origin, { handlers: { parse: () => items }, plugins: exportTo(folder) })).warnings;
}
const placesIn = (folder) =>
  Object.fromEntries(filesIn(folder).map((name) => [readDocument(join(folder, name)).url.replace(SITE, ""), name]));
const hashed = (stem) => expect.stringMatching(new RegExp(`^${stem}-[\\da-f]{8}\\.md$`));

test("a file is an item's Markdown under its other keys", async () => {
  const folder = scratch("docs/");
  await exported(folder, [{ title: "No: 1", ...page("/a"), markdown: "# A", tags: ["x", 1], change: "new" }]);
  expect(readFileSync(join(folder, "a.md"), "utf8")).toBe(
    '---\nurl: "https://site.test/a"\ntitle: "No: 1"\ntags: ["x", 1]\n---\n\n# A\n',
  );
});

test.each(["1.1", "1.2"])("YAML %s reads back any keys and values", async (version) => {
  const long = "k".repeat(2000);
  const awkward = {
    no: "no",
    "1": "2026-03-01",
    a: "\n---\n\x7f\x85\u2028",
    tiny: [1e-7, 1e21],
    [long]: { [long]: 1 },
  };
  const samples = [awkward, ...fc.sample(fc.jsonValue({ stringUnit: "binary" }), { seed: 3, numRuns: 60 })];
  const items = JSON.parse(JSON.stringify(samples.map((value, n) => page(`/${n}`, { value, ...awkward }))));
  const folder = scratch("docs/");
  await exported(folder, items);
  expect(items.map((_, n) => readDocument(join(folder, `${n}.md`), version))).toEqual(items);
  expect(readFileSync(join(folder, "0.md"), "utf8")).toContain('\\u007f\\u0085\\u2028", tiny: [1.0e-7, 1.0e+21]');
});

test("paths follow the URL's, whatever order the pages come in", async () => {
  const places = {
    "/": "index.md",
    "/index.html": hashed("index"),
    "/guide": "guide.md",
    "/guide/": "guide/index.md",
    "/guide/tea": "guide/tea.md",
    "/Guide/Tea": hashed("guide/Tea"),
    "/guide?page=2": "guide_page=2.md",
    "/guide.md/inside": "guide_md/inside.md",
    "/wiki/Caf%C3%A9.html": "wiki/Café.md",
    "/wiki/Cafe%CC%81.html": hashed("wiki/Café"),
    "/..%2f..%2fescape": "_._.._escape.md",
    "/.git/a%5Cb%00%zz": "_git/a_b__zz.md",
    "/con/NUL.txt": "_con/_NUL.txt.md",
    "/dot./com1": "dot_/_com1.md",
  };
  for (const paths of [Object.keys(places), Object.keys(places).reverse()]) {
    const folder = scratch("docs/");
    await exported(
      folder,
      paths.map((path) => page(path)),
    );
    expect(placesIn(folder)).toEqual(places);
  }
});

test("any URLs get short, distinct paths that every disk allows", async () => {
  const pieces = [
    "a",
    "A",
    "/",
    "/",
    ".md",
    ".",
    "%2e",
    "%2F",
    "?",
    "#",
    ":",
    "*",
    " ",
    "aux",
    "é",
    "ß",
    "SS",
    "東".repeat(40),
  ];
  const paths = fc.sample(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 }), { seed: 8, numRuns: 400 });
  const [folder, urls] = [scratch("docs/"), new Set(paths.map((path) => `${SITE}/${path}`))];
  await exported(
    folder,
    [...urls].map((url) => ({ url })),
  );
  const entries = readdirSync(folder, { recursive: true }).filter((name) => name !== ".crawl-pages");
  const unsafe = /[:*?\\ ]|(^|\/)(\.|aux(\.|\/|$))|\.(\/|$)/i;
  expect(entries.filter((name) => unsafe.test(name) || Buffer.byteLength(name) > 180)).toEqual([]);
  expect(new Set(entries.map((name) => name.toUpperCase())).size).toBe(entries.length);
  expect(new Set(readFolder(folder).map(({ url }) => url))).toEqual(urls);
});

test("a file stays where it is, untouched, when plainer pages and other hosts come later", async () => {
  const folder = scratch("docs/");
  await exported(folder, [page("/Tea")]);
  const { ino } = statSync(join(folder, "Tea.md"));
  await exported(folder, [page("/tea"), page("/Tea"), { url: "http://other.test:81/tea" }]);
  expect([placesIn(folder), statSync(join(folder, "Tea.md")).ino]).toEqual([
    { "/Tea": "Tea.md", "/tea": hashed("tea"), "http://other.test:81/tea": "other.test_81/tea.md" },
    ino,
  ]);
});

test("several hosts each get a folder", async () => {
  const folder = scratch("docs/");
  await exported(folder, [page("/"), { url: "http://other.test/" }]);
  expect(filesIn(folder)).toEqual(["other.test/index.md", "site.test/index.md"]);
});

test("a page has a file for each item, and loses those it no longer has", async () => {
  const folder = scratch("docs/");
  await exported(folder, [...times(3, (n) => page("/list", { n })), page("/deep/er/a"), page("/kept")]);
  expect(readDocument(join(folder, "list-3.md")).n).toBe(2);
  await exported(folder, [page("/list", { n: 9 }), gone("/deep/er/a"), gone("/never")]);
  expect(readdirSync(folder).sort()).toEqual([".crawl-pages", "kept.md", "list.md"]);
  expect(readFileSync(join(folder, ".crawl-pages"), "utf8")).not.toMatch(/deep|never|list-/);
});

test("an item with no address is reported", async () => {
  const folder = scratch("docs/");
  const warnings = await exported(folder, [{ url: "/relative" }, "bare", page("/a")]);
  expect([filesIn(folder), warnings]).toEqual([["a.md"], times(2, () => expect.stringMatching(/left out.*"url"/))]);
});

test("other files are never written over or removed, and no link is followed", async () => {
  const [folder, outside] = [scratch("docs/"), scratch()];
  mkdirSync(join(folder, "dir.md"), { recursive: true });
  for (const name of ["index.md", "file"]) writeFileSync(join(folder, name), "mine");
  symlinkSync(outside, join(folder, "link"));
  symlinkSync(join(outside, "target"), join(folder, "dangling.md"));
  const paths = ["/", "/dir", "/file/a", "/link/a", "/dangling"];
  await exported(
    folder,
    paths.map((path) => page(path)),
  );
  expect([filesIn(folder).length, readdirSync(outside)]).toEqual([6, []]);
  await exported(folder, paths.map(gone));
  expect(readdirSync(folder).sort()).toEqual([".crawl-pages", "dangling.md", "dir.md", "file", "index.md", "link"]);
  expect(readFileSync(join(folder, "index.md"), "utf8")).toBe("mine");
});

test("what was put in a file's place is not that file, but an edited file is", async () => {
  const [folder, outside] = [scratch("docs/"), scratch()];
  await exported(
    folder,
    ["/a", "/b", "/edited", "/sub/c"].map((path) => page(path)),
  );
  for (const name of ["a.md", "b.md"]) writeFileSync(join(folder, name), "mine");
  writeFileSync(join(folder, "edited.md"), `\uFEFF---\r\nurl: ${SITE}/edited\r\n---\r\nEdited`);
  writeFileSync(join(outside, "c.md"), readFileSync(join(folder, "sub/c.md")));
  rmSync(join(folder, "sub"), { recursive: true });
  symlinkSync(outside, join(folder, "sub"));
  const warnings = await exported(folder, [page("/a"), ...["/b", "/edited", "/sub/c"].map(gone)]);
  expect(["a.md", "b.md"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["mine", "mine"]);
  expect([existsSync(join(folder, "edited.md")), readdirSync(outside), warnings.length]).toEqual([false, ["c.md"], 3]);
  expect(filesIn(folder)).toContainEqual(hashed("a"));
});

test.each([
  ['{"format":2}\n[]\n', /has format 2, and this version reads format 1/],
  ['{"format":1}\n<<<<<<< HEAD\n', /Line 2 of .* is damaged/],
  ['{"format":1}\n{"url":"https://site.test/a","files":["../a.md"]}\n', /Line 2 of .* is damaged/],
])("a manifest such as %j is refused, and the folder left as it was", async (text, message) => {
  const folder = `${scratch()}/`;
  writeFileSync(join(folder, ".crawl-pages"), text);
  await expect(exported(folder, [page("/a")])).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([".crawl-pages"]);
});

test("a manifest that an editor saved is read", async () => {
  const folder = scratch("docs/");
  const manifest = join(folder, ".crawl-pages");
  await exported(folder, [page("/a")]);
  writeFileSync(manifest, `\uFEFF${readFileSync(manifest, "utf8").replaceAll("\n", "\r\n\r\n")}`);
  await exported(folder, [gone("/a")]);
  expect(filesIn(folder)).toEqual([]);
});

test("a file with no text gets no .md, and loses the one that it had", async () => {
  const folder = scratch("docs/");
  await exported(folder, [page("/a", { markdown: "A" })]);
  const empty = { status: 200, title: null, depth: 1 };
  const items = [page("/a", { ...empty, markdown: "" }), page("/b", { ...empty, markdown: null })];
  const warnings = await exported(folder, [...items, page("/c", { price: 1, markdown: null })]);
  expect([filesIn(folder), warnings]).toEqual([["c.md"], [expect.stringMatching(/no text \(2\).*site.test\/a/)]]);
});

describe("/guide/ and /guide/index.html", () => {
  const twin = (name, text) =>
    page(`/guide/${name}`, { depth: name.length, markdown: `${text} <${SITE}/guide/${name}#a>` });
  const [short, long] = ["", "index.html"].map((name) => (text) => twin(name, text));
  const both = (text) => [long(text), short(text)];

  test.each([
    ["give one file", [], { "/guide/": "A" }],
    ["change together", [both("B")], { "/guide/": "B" }],
    ["part when the first changes", [[short("B")]], { "/guide/": "B", "/guide/index.html": "A" }],
    ["part when the second changes", [[long("B")]], { "/guide/": "A", "/guide/index.html": "B" }],
    ["meet again", [[short("B")], [long("B")]], { "/guide/": "B" }],
    ["keep the file when the second goes", [[gone("/guide/index.html")], [short("B")]], { "/guide/": "B" }],
    ["keep the text when the first goes", [[gone("/guide/")]], { "/guide/index.html": "A" }],
    ["go together", [[gone("/guide/"), gone("/guide/index.html")]], {}],
  ])("%s", async (_, runs, texts) => {
    const folder = scratch("docs/");
    for (const items of [both("A"), ...runs]) await exported(folder, items);
    expect(
      Object.fromEntries(readFolder(folder).map(({ url, markdown }) => [url.replace(SITE, ""), markdown[0]])),
    ).toEqual(texts);
  });
});
