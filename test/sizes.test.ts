// Each job once through the built command, at the sizes that users bring. Buffers and limits change far above a few bytes.
import { createHash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { parquetReadObjects } from "hyparquet";
import sqlite from "node-sqlite3-wasm";
import { crawl } from "./command.ts";
import { describeWith } from "./programs.ts";
import { serveProxy } from "./proxy.ts";
import { readFolder } from "./read-folder.ts";
import { readItems } from "./read-items.ts";
import { startRedis } from "./redis-server.ts";
import { readLines, redirectTo, scratch, serve, sitemapOf, times } from "./support.ts";

const PATHS = ["/", "/2", "/3"];
const ROWS_A_PAGE = 1000;
/** Characters of one to four bytes, so that some fall across the end of a buffer. */
const WORDS = "Thé vert 緑茶 🍵 from the hills. ".repeat(12).trim();
const rowsOf = (path) => times(ROWS_A_PAGE, (n) => ({ name: `Tea ${path} ${n}`, price: n + 0.5, about: WORDS }));
const ROWS = PATHS.flatMap(rowsOf);
const FIELDS = ["--each", ".row", "--field", "name=h2", "--field", "price=b::number", "--field", "about=p"];

const FILE = Buffer.concat([Buffer.from("%PDF-1.4\n"), randomBytes(5_000_000)]);
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** About 540 kB. Its links come last, so that a page that is cut short leads nowhere. */
function pageOf(rows, more = "") {
  const cards = rows.map(
    ({ name, price, about }) => `<div class=row><h2>${name}</h2><b>$${price}</b><p>${about}</p></div>`,
  );
  const links = PATHS.map((path) => `<a href="${path}">Page ${path}</a>`).join(" ");
  return `<!doctype html><title>Teas</title><main><h1>Teas</h1>${cards.join("\n")}</main>${links}
<a class=manual href=/manual.pdf>Manual</a>${more}`;
}

/** Sends one page with a length, one in chunks and one compressed. */
function serveShop() {
  const [first, second, third] = PATHS.map((path) => pageOf(rowsOf(path)));
  return serve({
    "/": { headers: { "content-length": Buffer.byteLength(first) }, body: first },
    "/2": second,
    "/3": { headers: { "content-encoding": "gzip" }, body: gzipSync(third) },
    "/manual.pdf": { headers: { "content-type": "application/pdf" }, body: FILE },
  });
}

async function succeed(...args) {
  const run = await crawl(...args);
  expect([run.code, run.stderr]).toEqual([0, expect.not.stringMatching(/(?<!\b0 )failed/i)]);
  return run;
}

/** Compares line by line, since a difference between two whole tables would print megabytes. */
function expectRows(items, rows = ROWS) {
  const linesOf = (list) => list.map(({ name, price, about }) => `${name} ${price} ${about}`).sort();
  const [found, expected] = [linesOf(items), linesOf(rows)];
  expect([found.length, found.find((line, index) => line !== expected[index])]).toEqual([rows.length, undefined]);
}

function expectFile(dir, paths = readLines(join(dir, "manifest.jsonl")).map(({ path }) => path)) {
  expect([...new Set(paths)].map((path) => sha256(readFileSync(join(dir, path))))).toEqual([sha256(FILE)]);
}

test("thousands of rows reach every format", async () => {
  const [site, dir] = [await serveShop(), scratch()];
  const texts = ["jsonl", "json", "csv", "tsv", "xml", "csv.gz"].map((format) => join(dir, `items.${format}`));
  const [sqlitePath, parquetPath] = [join(dir, "items.sqlite"), join(dir, "items.parquet")];
  const outputs = [...texts, sqlitePath, parquetPath, "-"].flatMap((path) => ["-o", path]);
  expectRows((await succeed(site.origin, ...FIELDS, ...outputs)).items);
  for (const path of texts) expectRows(readItems(path));
  expectRows(await parquetReadObjects({ file: new Uint8Array(readFileSync(parquetPath)).buffer }));
  const database = new sqlite.Database(sqlitePath);
  const rows = database.all("select * from items");
  database.close();
  expectRows(rows);
});

test("long pages become Markdown, in a file and in a folder", async () => {
  const [site, folder] = [await serveShop(), scratch("docs/")];
  const { items } = await succeed(site.origin, "--markdown", "-o", "-", "-o", folder);
  for (const pages of [items, readFolder(folder)])
    expect(pages.map(({ markdown }) => markdown.split(WORDS).length - 1)).toEqual(PATHS.map(() => ROWS_A_PAGE));
});

test("--download saves a large file", async () => {
  const [site, dir] = [await serveShop(), scratch()];
  await succeed(site.origin, "--download", "pdf$", "--files", dir);
  expectFile(dir);
});

test("a large file in a list of URLs is saved", async () => {
  const [site, dir, list] = [await serveShop(), scratch(), scratch("list.txt")];
  writeFileSync(list, `${site.origin}/manual.pdf\n`);
  await succeed("--urls", list, "--download", ".", "--files", dir);
  expectFile(dir);
});

test("thousands of rows wait for a large ::file, with threads and state", async () => {
  const [site, dir] = [await serveShop(), scratch()];
  const file = ["--field", "manual=//a[@class='manual']/@href::file", "--files", dir];
  const { items } = await succeed(site.origin, ...FIELDS, ...file, "--threads", 1, "--state", scratch());
  expectRows(items);
  expectFile(
    dir,
    items.map(({ manual }) => manual),
  );
});

test("crawl run saves a large file under the name that it is given", async () => {
  const [site, dir, spider] = [await serveShop(), scratch(), scratch("spider.ts")];
  const parse = 'page => ({ path: page.download(page.css(".manual"), { name: "tea/manual.pdf" })[0] })';
  const options = `{ startUrls: ["${site.origin}"], handlers: { parse: ${parse} } }`;
  writeFileSync(spider, `import { defineSpider } from "@crawl/spider"; export default defineSpider(${options});`);
  expect((await succeed("run", spider, "--files", dir)).items).toEqual([{ path: "tea/manual.pdf" }]);
  expectFile(dir);
});

test("an incremental crawl notices a change at the end of a long page", async () => {
  const site = await serveShop();
  const run = async () => (await succeed(site.origin, ...FIELDS, "--state", state, "--incremental")).items;
  const state = scratch();
  expectRows(await run());
  const changed = rowsOf("/2").with(-1, { name: "Last", price: 1, about: "New" });
  site.routes["/2"] = pageOf(changed);
  expectRows(await run(), changed);
});

test("the cache replays long pages and a large file", async () => {
  const [site, cache, dir] = [await serveShop(), scratch(), scratch()];
  const run = (files) => succeed(site.origin, ...FIELDS, "--cache", cache, "--download", "pdf$", "--files", files);
  await run(scratch());
  site.hits.length = 0;
  expectRows((await run(dir)).items);
  expectFile(dir);
  expect(site.hits).toEqual([]);
});

test("an audit finds the one broken link among thousands, and a large file that refuses HEAD is not one", async () => {
  const site = await serveShop();
  const links = times(2000, (n) => `<a id=n${n} href="/2#n${n}">${n}</a>`).join("");
  site.routes["/2"] = pageOf(rowsOf("/2"), `${links}<a href=/gone>Gone</a>`);
  const manual = site.routes["/manual.pdf"];
  site.routes["/manual.pdf"] = ({ method }) => (method === "HEAD" ? { status: 405 } : manual);
  const { items } = await crawl("audit", site.origin, "--report", scratch("report.html"));
  expect(items.filter(({ severity }) => severity === "error").map(({ url }) => url)).toEqual([`${site.origin}/gone`]);
});

test("a full sitemap is listed, and its pages are crawled and written to a new one", async () => {
  const site = await serve({ "/robots.txt": "", "*": "<title>Tea</title>" });
  const urls = times(50_000, (n) => `${site.origin}/p/${n}`);
  const gzipped = (list) => ({ headers: { "content-type": "application/gzip" }, body: gzipSync(sitemapOf(...list)) });
  // Random names, since these must stay large when they are compressed.
  const some = times(500, (n) => `${site.origin}/p/${n}-${randomBytes(200).toString("hex")}`);
  Object.assign(site.routes, { "/all.xml.gz": gzipped(urls), "/some.xml.gz": gzipped(some) });
  const { stdout } = await succeed("sitemap", `${site.origin}/all.xml.gz`);
  expect(stdout === `${urls.join("\n")}\n`).toBe(true);
  const dir = scratch();
  const { items } = await succeed(`${site.origin}/some.xml.gz`, "--write-sitemap", dir);
  const written = readFileSync(join(dir, "sitemap.xml"), "utf8").match(/<loc>/g);
  expect([items.length, written.length]).toEqual([some.length, some.length]);
});

test("get reads a long page, and a large JSON body", async () => {
  const site = await serveShop();
  site.routes["/api"] = { headers: { "content-type": "application/json" }, body: JSON.stringify({ rows: ROWS }) };
  expectRows((await succeed("get", site.origin, ...FIELDS)).items, rowsOf("/"));
  const { items } = await succeed("get", `${site.origin}/api`, "--field", `last=::json(rows.${ROWS.length - 1}.name)`);
  expect(items).toMatchObject([{ last: ROWS.at(-1).name }]);
});

test("a log-in form at the end of a long page, with a large hidden field, opens pages and a file", async () => {
  const [site, dir, token] = [await serveShop(), scratch(), randomBytes(100_000).toString("hex")];
  for (const [path, reply] of Object.entries(site.routes))
    site.routes[path] = ({ headers }) => (headers.cookie === "sid=1" ? reply : redirectTo("/login"));
  const inputs = `<input type=hidden name=token value=${token}><input name=user><input type=password name=pass>`;
  site.routes["/login"] = pageOf(rowsOf("/login"), `<form method=post action=/session>${inputs}</form>`);
  site.routes["/session"] = async (request) =>
    (await text(request)) === `token=${token}&user=demo&pass=made-up`
      ? { status: 302, headers: { location: "/", "set-cookie": "sid=1" } }
      : { status: 403 };
  const login = ["--login", "/login", "--login-field", "user=demo", "--login-field", "pass=made-up"];
  expectRows((await succeed(site.origin, ...FIELDS, ...login, "--download", "pdf$", "--files", dir)).items);
  expectFile(dir);
});

test("long pages and a large file come through a proxy", async () => {
  const [site, proxy, dir] = [await serveShop(), await serveProxy(), scratch()];
  expectRows((await succeed(site.origin, ...FIELDS, "--proxy", proxy.url, "--download", "pdf$", "--files", dir)).items);
  expectFile(dir);
  expect(proxy.asked).toContain(`${site.origin}/manual.pdf`);
});

describeWith("chromium")("with Chromium", () => {
  test("a script builds thousands of rows from a large JSON body, and a file is saved beside them", async () => {
    const [site, dir] = [await serveShop(), scratch()];
    site.routes["/api"] = { headers: { "content-type": "application/json" }, body: JSON.stringify(ROWS) };
    site.routes["/"] = `<main></main><a href=/manual.pdf>Manual</a><script>
fetch("/api").then((reply) => reply.json()).then((rows) => (document.querySelector("main").innerHTML = rows
  .map((row) => "<div class=row><h2>" + row.name + "</h2><b>" + row.price + "</b><p>" + row.about + "</div>").join("")));
</script>`;
    const render = ["--wait-for", ".row", "--no-sandbox", "--from", "links"];
    expectRows((await succeed(site.origin, ...FIELDS, ...render, "--download", "pdf$", "--files", dir)).items);
    expectFile(dir);
  });
});

describeWith("redis-server")("with Redis", () => {
  test("two workers share thousands of rows that wait for a large file", async () => {
    const [site, dir, { url }] = [await serveShop(), scratch(), await startRedis()];
    const file = ["--field", "manual=//a[@class='manual']/@href::file", "--files", dir];
    const runs = await Promise.all(
      times(2, () => succeed(site.origin, ...FIELDS, ...file, "--redis", url, "--job", "tea")),
    );
    const items = runs.flatMap((run) => run.items);
    expectRows(items);
    expectFile(
      dir,
      items.map(({ manual }) => manual),
    );
  });
});
