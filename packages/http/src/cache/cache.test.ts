import { cpSync, readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { robots } from "@crawl/robots/plugin";
import { sitemap } from "@crawl/sitemap/plugin";
import { crawlWith } from "../../../../test/engine.ts";
import { html, pathsOf, redirectTo, scratch, serve, sitemapOf } from "../../../../test/support.ts";

test("a second run replays everything but the errors", async () => {
  const site = await serve({
    "/sitemap.xml": sitemapOf("/", "/bounce", "/missing", "/down"),
    "/": html("", "/a"),
    "/a": html(""),
    "/bounce": ({ headers }) =>
      headers.cookie ? "" : { status: 302, headers: { location: "/bounce", "set-cookie": "a=1" } },
    "/down": { status: 500 },
  });
  const options = { cacheDir: scratch("cache"), retries: 0, plugins: [robots(), sitemap({ urls: [site.origin] })] };
  const first = await crawlWith([], options);
  site.hits.length = 0;
  site.routes["/down"] = "";
  const second = await crawlWith([], options);
  expect([pathsOf(first.items), pathsOf(second.items)]).toEqual([
    ["/", "/a", "/bounce"],
    ["/", "/a", "/bounce", "/down"],
  ]);
  expect(site.hits.map((hit) => hit.path).sort()).toEqual(["/down", "/missing"]);
});

test("a body that was left unread is not replayed to a request that wants it", async () => {
  const site = await serve({ "/": { headers: { "content-type": "application/pdf" }, body: Buffer.alloc(100_000) } });
  const options = { cacheDir: scratch("cache"), handlers: { parse: (page) => page.body.length } };
  const lengths = [];
  for (const markupOnly of [true, true, false, false])
    lengths.push(...(await crawlWith({ url: site.origin, markupOnly }, options)).items);
  expect([lengths, site.hits.length]).toEqual([[0, 0, 100_000, 100_000], 2]);
});

const bodies = { parse: async (page) => (page.stream ? text(page.stream) : Buffer.from(page.body).toString()) };
const filesIn = (folder) => readdirSync(folder, { recursive: true }).filter((name) => name.length > 2);

test.each([false, true])("a truncated body is replayed only to those who want no more (stream: %s)", async (stream) => {
  const site = await serve({ "/": "abcdef" });
  const options = { cacheDir: scratch(), handlers: bodies };
  const outcomes = [];
  for (const [maxBytes, truncate] of [
    [3, true],
    [2, true],
    [4, true],
    [99, false],
    [5, true],
    [5, false],
  ]) {
    const { items, failures } = await crawlWith({ url: site.origin, stream, maxBytes, truncate }, options);
    outcomes.push(`${items[0] ?? failures[0].error.code} ${site.hits.length}`);
  }
  expect(outcomes).toEqual(["abc 1", "ab 1", "abcd 2", "abcdef 3", "abcde 3", "CRAWL_TOO_LARGE 4"]);
});

test("a stream that was cut is not kept, and a file that was cut is not replayed", async () => {
  const site = await serve({ "/": (_, response) => void response.write("abc", () => response.destroy()) });
  const cacheDir = scratch();
  const run = () => crawlWith({ url: site.origin, stream: true }, { cacheDir, handlers: bodies, retries: 0 });
  await run();
  expect(filesIn(cacheDir)).toEqual([]);
  site.routes["/"] = "abcdef";
  await run();
  const file = join(cacheDir, filesIn(cacheDir)[0]);
  truncateSync(file, statSync(file).size - 1);
  expect([(await run()).items, (await run()).items, site.hits.length]).toEqual([["abcdef"], ["abcdef"], 3]);
});

test("cache: false neither reads nor writes, through redirects and in a side fetch", async () => {
  const site = await serve({ "/in": redirectTo("/"), "/": "" });
  const cacheDir = scratch();
  const request = { url: `${site.origin}/in`, cache: false };
  const plugins = { name: "side", beforeCrawl: (context) => context.fetch(request) };
  await crawlWith(request, { cacheDir, plugins });
  expect(filesIn(cacheDir)).toEqual([]);
  await crawlWith(request.url, { cacheDir });
  await crawlWith(request, { cacheDir, plugins });
  expect(site.hits).toHaveLength(10);
});

// This folder is what users have on disk. Never write it again: if this fails, migrate.
test("a cache of format 1 is replayed, but for a body that was truncated", async () => {
  const cacheDir = scratch();
  cpSync("test/fixtures/cache-1", cacheDir, { recursive: true });
  const offline = { name: "offline", stage: "pace", fetch: async () => ({ skip: "not cached" }) };
  const plugins = [robots(), sitemap({ urls: ["http://shop.test/"] }), offline];
  const requests = [{ url: "http://shop.test/search", method: "POST", body: "q=tea" }, "http://shop.test/truncated"];
  const { items, skips } = await crawlWith(requests, { cacheDir, handlers: bodies, plugins });
  expect(items.sort()).toEqual(["Café\nmenu", "Found tea", "Welcome back"]);
  expect(skips).toMatchObject([{ url: "http://shop.test/truncated", reason: "not cached" }]);
});

test("the retry of a ban page is not answered from the cache, and replaces it there", async () => {
  const site = await serve({ "/": () => (site.hits.length === 1 ? "banned" : "page") });
  const options = { cacheDir: scratch("cache"), isBlocked: ({ body }) => String(body) === "banned" };
  const runs = [await crawlWith(site.origin, options), await crawlWith(site.origin, options)];
  expect([runs.map(({ items }) => items.length), site.hits.length]).toEqual([[1, 1], 2]);
});
