import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { crawlFiles } from "../../../../test/downloads.ts";
import { crawlWith } from "../../../../test/engine.ts";
import { html, redirectTo, scratch, serve } from "../../../../test/support.ts";

const PAGE = html("One moment, please");
const typed = (type, body, headers) => ({ headers: { "content-type": type, ...headers }, body });
const serveFile = (target, reply) => serve({ "/": JSON.stringify([target]), "/robots.txt": "", "*": reply });
const bytesOf = ({ dir, items }) => readFileSync(join(dir, items[0].path));

test.each([
  ["/a.pdf", typed("text/html", PAGE)],
  ["/a.pdf", typed("text/html", "Please sign in")],
  ["/a.pdf", typed("application/pdf", `\uFEFF\n${PAGE}`)],
  ["/a.zip", typed("application/octet-stream", PAGE)],
  ["/a.csv", typed("text/html", "<script>check()</script>")],
  ["/a.svg", typed("application/xhtml+xml", '<?xml version="1.0"?><html xmlns="x"></html>')],
  ["/picture?id=4", typed("text/html", `<!-- ${"x".repeat(100)} -->${PAGE}`)],
])("%s answered with %j is a web page, and fails", async (path, reply) => {
  const { contents, stats, dir } = await crawlFiles((await serveFile(path, reply)).origin);
  expect([contents, stats.failures, readdirSync(dir)]).toEqual([[null], { CRAWL_NOT_A_FILE: 1 }, ["manifest.jsonl"]]);
});

test.each([
  ["/a.html", typed("text/html", PAGE)],
  [{ url: "/about", name: "about.html" }, typed("text/html", PAGE)],
  ["/export", typed("text/html", PAGE, { "content-disposition": "attachment; filename=a.xls" })],
  ["/a.pdf", typed("text/html", "%PDF-1.4")],
  ["/export.php", typed("text/html", "name,text\na,<p>b</p>")],
  ["/a.svg", typed("text/html", "<svg><title>A</title></svg>")],
  ["/feed.xml", typed("text/html", "<rss><title>A</title></rss>")],
  ["/template.txt", typed("text/plain", PAGE)],
])("%j answered with %j is saved", async (target, reply) => {
  expect((await crawlFiles((await serveFile(target, reply)).origin)).contents).toEqual([reply.body]);
});

test("a file that was a log-in page is named as such, and is fetched in the next run, past the cache", async () => {
  const site = await serveFile("/a.pdf", ({ url }) => (url === "/login" ? PAGE : redirectTo("/login")));
  const options = { dir: scratch(), cacheDir: scratch(), keepExisting: true };
  expect((await crawlFiles(site.origin, options)).warnings).toEqual([expect.stringMatching(/web page \(.*\/login\)/)]);
  expect((await crawlFiles(site.origin, options)).contents).toEqual([null]);
  site.routes["/a.pdf"] = typed("application/pdf", "%PDF-");
  const { contents } = await crawlFiles(site.origin, options);
  expect([contents, site.hitsOn("/a.pdf").length, site.hitsOn("/login").length]).toEqual([["%PDF-"], 3, 2]);
});

test.each([
  ["bytes 0-2/1000", {}, null],
  ["bytes 997-999/1000", {}, null],
  ["bytes 0-2/3", {}, "abc"],
  ["bytes 0-2/1000", { Range: "bytes=0-2" }, "abc"],
])("a 206 with %s, asked for with %j, gives %j", async (range, headers, content) => {
  const reply = { status: 206, ...typed("video/mp4", "abc", { "content-range": range }) };
  expect((await crawlFiles((await serveFile({ url: "/a.mp4", headers }, reply)).origin)).contents).toEqual([content]);
});

const CONTENT = randomBytes(200_000);
const ARCHIVE = gzipSync(CONTENT);
const gzipped = (type, body, headers) => typed(type, body, { "content-encoding": "gzip", ...headers });

test.each([
  ["/a.tar.gz", "is the archive's own", gzipped("application/x-tar", ARCHIVE), ARCHIVE],
  ["/get", "is that of a gzip type", gzipped("application/gzip", ARCHIVE), ARCHIVE],
  [
    "/get",
    "is that of a gzip name",
    gzipped("", ARCHIVE, { "content-disposition": 'inline; filename="a.tgz"' }),
    ARCHIVE,
  ],
  ["/a.tar.gz", "is a second one", gzipped("application/gzip", gzipSync(ARCHIVE)), ARCHIVE],
  ["/a.tar", "is for the transfer", gzipped("application/x-tar", ARCHIVE), CONTENT],
])("%s is saved as it is on the server, where the gzip coding %s", async (path, _, reply, bytes) => {
  expect(bytesOf(await crawlFiles((await serveFile(path, reply)).origin)).equals(bytes)).toBe(true);
});

test("an archive that the cache holds unpacked, for a handler, is fetched again", async () => {
  const [site, cacheDir] = [await serveFile("/a.gz", gzipped("application/gzip", ARCHIVE)), scratch()];
  await crawlWith(`${site.origin}/a.gz`, { cacheDir });
  const runs = [await crawlFiles(site.origin, { cacheDir }), await crawlFiles(site.origin, { cacheDir })];
  expect([runs.map((run) => bytesOf(run).equals(ARCHIVE)), site.hitsOn("/a.gz").length]).toEqual([[true, true], 2]);
});
