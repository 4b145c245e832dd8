import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crawl } from "../../../../test/command.ts";
import { startRedis } from "../../../../test/redis-server.ts";
import {
  html,
  pathsOf,
  readLines,
  recordingLogger,
  scratch,
  serve,
  sitemapOf,
  times,
} from "../../../../test/support.ts";
import { defineSpider } from "../index.ts";
import { runHandler } from "../testing.ts";

const png = (body) => ({ headers: { "content-type": "image/png" }, body });
const parse = (page) => ({ url: page.url, at: new Date(0), images: page.download(page.css("img")) });
const spiderOf = (options) =>
  defineSpider({
    logger: recordingLogger(),
    rules: [{ handler: "parse", follow: true }],
    handlers: { parse },
    ...options,
  });

/** Twelve pages, each with a picture of its own and one that all have. */
const serveShop = (onImage = () => {}) =>
  serve({
    "/": html("Home", ...times(12, (n) => `/p/${n}`)),
    "*": ({ url }) => {
      if (url.startsWith("/p/")) return `<img src="/i${url}"><img src="/i/logo">`;
      return url.startsWith("/i/") ? (onImage() ?? png(url)) : { status: 404 };
    },
  });
function expectShop(items, dir) {
  const rows = items.map(({ images }) => images.map((path) => readFileSync(join(dir, path), "utf8")).join());
  expect(rows.sort()).toEqual(["", ...times(12, (n) => `/i/p/${n},/i/logo`)].sort());
  expect(readLines(join(dir, "manifest.jsonl"))).toHaveLength(13);
}
const imageHits = (site) => site.hits.filter(({ path }) => path.startsWith("/i/")).length;

test("items name their files and keep their dates, even one request at a time", async () => {
  const [site, files] = [await serveShop(), scratch()];
  const { items } = await spiderOf({ startUrls: [site.origin], files, concurrency: 1 }).start();
  expectShop(items, files);
  expect(items.map(({ at }) => at.getTime())).toEqual(times(13, () => 0));
});

test("linked and listed URLs that match are files and not pages", async () => {
  const site = await serve((origin) => ({
    "/": html("Home", "/a.pdf#page=2", "/get?id=1", "/other.zip", "/page"),
    "/sitemap.xml": sitemapOf(`${origin}/listed.pdf`),
    "/robots.txt": "",
    "*": ({ url }) => (url.endsWith(".pdf") ? "%PDF-" : "x"),
  }));
  const files = { dir: scratch(), match: [/\.pdf$/, /get\?/] };
  const { items, stats } = await spiderOf({ startUrls: [site.origin], discoverSitemaps: true, files }).start();
  expect(pathsOf(readLines(join(files.dir, "manifest.jsonl")))).toEqual(["/a.pdf", "/get?id=1", "/listed.pdf"]);
  expect([pathsOf(items), stats.skipped.extension]).toEqual([["/", "/page"], 1]);
});

test("an incremental crawl gives changed items only, and fetches no file again", async () => {
  const [site, files] = [await serveShop(), scratch()];
  const spider = spiderOf({ startUrls: [site.origin], files, stateDir: scratch(), incremental: true });
  expectShop((await spider.start()).items, files);
  site.routes["/p/3"] = '<img src="/i/logo">';
  const { items } = await spider.start();
  expect([...items]).toMatchObject([{ change: "changed", images: [expect.stringMatching(/^logo-\w+\.png$/)] }]);
  expect(imageHits(site)).toBe(13);
  await expect(spider.start({ maxItems: 3 })).rejects.toThrow(/cannot stop at --max-items/);
});

test("a crawl goes on from a limit on items with none lost", async () => {
  const [site, files] = [await serveShop(), scratch()];
  const spider = spiderOf({ startUrls: [site.origin], files, stateDir: scratch() });
  expect((await spider.start({ maxItems: 3 })).items).toHaveLength(3);
  expectShop((await spider.start()).items, files);
  expect(imageHits(site)).toBe(13);
});

test("workers share the downloads", async () => {
  const [site, files, { url }] = [await serveShop(), scratch(), await startRedis()];
  const spider = spiderOf({ startUrls: [site.origin], files, redis: { url, job: "shop" } });
  const runs = await Promise.all([spider.start(), spider.start()]);
  expectShop(
    runs.flatMap(({ items }) => items),
    files,
  );
  expect(imageHits(site)).toBe(13);
});

test("kills lose and repeat nothing", async () => {
  const runs = [];
  const site = await serveShop(() => void (imageHits(site) % 6 === 0 && runs.at(-1).child.kill("SIGKILL")));
  const [files, out] = [scratch(), scratch("items.jsonl")];
  const args = [site.origin, "--field", "images[]=img::file", "--files", files, "--state", scratch(), "-o", out];
  const codes = [];
  while (codes.at(-1) !== 0 && codes.length < 12) {
    runs.push(crawl(...args, "--per-host", "1"));
    codes.push((await runs.at(-1)).code);
  }
  expectShop(readLines(out), files);
  expect([codes.length, imageHits(site)]).toEqual([3, 15]);
}, 60_000);

test("a download with no folder fails its page, with advice", async () => {
  const [site, logger] = [await serveShop(), recordingLogger()];
  await spiderOf({ startUrls: [`${site.origin}/p/1`], logger }).start();
  expect(logger.warnings).toEqual([expect.stringContaining("Give files: DIR")]);
});

test("runHandler shows downloads as requests", async () => {
  const page = { url: "http://a.test/", body: '<base href="/i/"><img src="a.png">' };
  expect(await runHandler(spiderOf({}), "parse", page)).toMatchObject({
    items: [{ images: [expect.stringMatching(/^a-\w+\.png$/)] }],
    requests: [{ url: "http://a.test/i/a.png", download: true }],
  });
});

test.each([
  [["--field", "a=img::file"], /needs a folder/],
  [["--download", "pdf"], /needs a folder/],
  [["--files", "unused"], /needs something to save/],
])("the command refuses %j", async (flags, message) => {
  const site = await serve({});
  expect(await crawl(site.origin, ...flags)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test("a start URL that matches is saved if it is a file, and crawled if it is a page", async () => {
  const site = await serve({ "/": html("Home", "/linked"), "/linked": png("linked"), "/given": png("given") });
  const dir = scratch();
  await crawl(site.origin, `${site.origin}/given`, "--from", "links", "--download", ".", "--files", dir);
  const saved = readLines(join(dir, "manifest.jsonl")).map(({ path }) => readFileSync(join(dir, path), "utf8"));
  expect(saved.sort()).toEqual(["given", "linked"]);
});
