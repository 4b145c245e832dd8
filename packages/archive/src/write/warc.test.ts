import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { brotliCompressSync, gunzipSync } from "node:zlib";
import { keep, readRecords, typed } from "../../../../test/archives.ts";
import { describeWith } from "../../../../test/programs.ts";
import { startRedis } from "../../../../test/redis-server.ts";
import { html, redirectTo, scratch, serve, sitemapOf, times } from "../../../../test/support.ts";
import { warc } from "./warc.ts";

const answers = async (file) =>
  (await readRecords(file)).filter(({ type }) => type === "response" || type === "revisit");
const statuses = async (file) => (await answers(file)).map(({ path, head }) => `${path} ${head.slice(9, 12)}`).sort();
const PAGES = times(20, (n) => `/p/${n}`);
const serveList = () => serve({ "/": html("Home", ...PAGES), "/robots.txt": "", "*": ({ url }) => html(url) });

test("each exchange is kept as it was sent: hops, retries, errors, robots.txt and sitemaps", async () => {
  const packed = brotliCompressSync(html("Packed"));
  let tries = 0;
  const site = await serve({
    "/": html("Home", "/old", "/busy", "/gone"),
    "/old": redirectTo("/packed"),
    "/packed": { headers: { "content-encoding": "br", link: ["<a>", "<b>"] }, body: packed },
    "/busy": () => (tries++ === 0 ? { status: 500 } : html("Free")),
    "/gone": { status: 404, body: "No such page" },
  });
  const warc = scratch("site.warc.gz");
  await keep(site.origin, { warc, discoverSitemaps: true });
  const records = await readRecords(warc);
  expect(records.map(({ type }) => type)).toEqual(["warcinfo", ...site.hits.flatMap(() => ["request", "response"])]);
  expect(await statuses(warc)).toEqual(
    expect.arrayContaining(["/old 302", "/busy 500", "/busy 200", "/gone 404", "/robots.txt 404", "/sitemap.xml 404"]),
  );
  const { head, payload } = (await answers(warc)).find(({ path }) => path === "/packed");
  expect(payload).toEqual(packed);
  expect(head).toMatch(/\r\nlink: <a>\r\nlink: <b>\r\n/);
  expect(head).not.toMatch(/^transfer-encoding/im);
  expect(records.filter(({ field }) => field("WARC-Truncated"))).toEqual([]);
});

test("large bodies are whole, and one that the server cuts or that is over the limit is marked", async () => {
  const [noise, words] = [randomBytes(3_000_000), Buffer.alloc(3_000_000, "words ")];
  const site = await serve({
    "/": `${html("Home", "/unread", "/cut", "/endless")}<img src="/noise"><script src="/words"></script>`,
    "/noise": typed("image/png", noise),
    "/unread": typed("application/pdf", noise),
    "/words": typed("text/javascript", words),
    "/endless": words,
    "/cut": (_, response) =>
      void response.writeHead(200, { "content-length": 99 }).write("<p>", () => response.destroy()),
  });
  const warc = scratch("site.warc.gz");
  const markupOnly = { name: "markup-only", pagesOnly: true, admit: (request) => ({ ...request, markupOnly: true }) };
  const { pages } = await keep(site.origin, {
    warc,
    assets: true,
    retries: 0,
    maxBytes: 500_000,
    plugins: [markupOnly],
  });
  const kept = Object.fromEntries((await answers(warc)).map((record) => [record.path, record]));
  expect([
    kept["/noise"].payload.equals(noise),
    kept["/unread"].payload.equals(noise),
    kept["/words"].payload.equals(words),
  ]).toEqual([true, true, true]);
  expect(["/unread", "/cut", "/endless"].map((path) => kept[path].field("WARC-Truncated"))).toEqual([
    null,
    "disconnect",
    "length",
  ]);
  expect([pages, readdirSync(dirname(warc))]).toEqual([["/ Home", "/unread "], ["site.warc.gz"]]);
});

test("no credential, cookie or log-in value reaches the archive", async () => {
  const site = await serve({
    "/login": "<form method=post action=/session><input name=user><input type=password name=pin></form>",
    "/session": { status: 302, headers: { location: "/", "set-cookie": "sid=made-up-1" } },
    "/": { headers: { "set-cookie": "seen=made-up-2", "x-csrf-token": "made-up-3" }, body: html("Home") },
    "/own": async (request) => html(String((await text(request)).length)),
  });
  const warc = scratch("site.warc.gz");
  const posts = [{ form: { "user[password]": "made-up-4", page: 1 } }, { json: { pwd: 'x"made-up-5', page: 2 } }];
  const options = {
    startUrls: [
      site.origin.replace("//", "//name:made-up-6@"),
      ...posts.map((post) => ({ url: `${site.origin}/own`, ...post })),
    ],
    headers: { "X-Api-Key": "made-up-7" },
    login: { url: "/login", fields: { user: "made-up-8", pin: "made-up-9" } },
  };
  const live = await keep(undefined, { ...options, warc });
  const all = gunzipSync(readFileSync(warc)).toString();
  expect(site.hitsOn("/").at(-1).headers).toMatchObject({
    "x-api-key": "made-up-7",
    cookie: expect.stringContaining("made-up-1"),
  });
  expect([live.pages.length, all.match(/made-up-\d|Basic/g), all.includes("page=1")]).toEqual([3, null, true]);
  expect((await keep(undefined, { ...options, replay: warc })).pages).toEqual(live.pages);
});

test("a resumed crawl discards what came after its last commit, in any file", async () => {
  const [site, path] = [await serveList(), scratch("site.warc.gz")];
  const options = { warc: { path, maxBytes: 4000 }, stateDir: scratch() };
  await keep(site.origin, { ...options, maxPages: 8 });
  const parts = () =>
    readdirSync(dirname(path))
      .sort((a, b) => a.length - b.length || a.localeCompare(b))
      .map((name) => join(dirname(path), name));
  const earlier = parts();
  appendFileSync(earlier.at(-1), readFileSync(earlier[1]).subarray(0, -100));
  writeFileSync(path.replace(".warc", `-0000${earlier.length}.warc`), "left by a kill");
  await keep(site.origin, options);
  const files = await Promise.all(parts().map(readRecords));
  expect([files.length > 3, files.every(([{ type }]) => type === "warcinfo")]).toEqual([true, true]);
  const pages = files.flat().filter(({ type, path: its }) => type === "response" && its.startsWith("/p/"));
  expect(pages.map((page) => page.path).sort()).toEqual(PAGES.toSorted());
  expect((await keep(undefined, { replay: path })).pages).toHaveLength(21);
});

test("a hop whose record a kill has cost is fetched again for the archive", async () => {
  const site = await serve({ "/": html("Home", "/old"), "/old": redirectTo("/new"), "/new": html("New") });
  const options = { warc: scratch("site.warc.gz"), stateDir: scratch() };
  // The hop is queued and the crawl stops, but the archive hears of neither the hop nor anything after it.
  const { setup, ...rest } = warc(options.warc);
  const deaf = async (context) => {
    const hooks = await setup(context);
    return { ...hooks, on: { ...hooks.on, requeue: () => context.stop("test") } };
  };
  await keep(site.origin, { stateDir: options.stateDir, plugins: [{ ...rest, setup: deaf }] });
  await keep(site.origin, options);
  expect((await statuses(options.warc)).filter((line) => /old|new/.test(line))).toEqual(["/new 200", "/old 302"]);
});

test("an earlier archive is replaced only by a run that succeeds", async () => {
  const [site, warc] = [await serveList(), scratch("site.warc.gz")];
  await keep(site.origin, { warc: { path: warc, maxBytes: 4000 } });
  const before = readFileSync(warc);
  site.routes = {};
  await keep(site.origin, { warc });
  expect(readFileSync(warc)).toEqual(before);
  site.routes = { "/": html("New") };
  await keep(site.origin, { warc });
  expect([await statuses(warc), readdirSync(dirname(warc))]).toEqual([["/ 200", "/robots.txt 404"], ["site.warc.gz"]]);
});

test("a run that cannot write fails, and resumes with nothing missing", async () => {
  const [site, path] = [await serveList(), scratch("site.warc")];
  const options = { warc: { path, maxBytes: 8000 }, stateDir: scratch() };
  const obstacle = path.replace(".warc", "-00001.warc");
  const block = { name: "block", beforeCrawl: () => mkdirSync(obstacle) };
  expect((await keep(site.origin, { ...options, plugins: [block] })).failure).toMatch(/^Cannot write .*EISDIR/);
  rmdirSync(obstacle);
  await keep(site.origin, options);
  expect((await keep(undefined, { replay: path })).pages).toHaveLength(21);
});

test("an incremental run writes unchanged pages as revisits, which replay with the earlier file", async () => {
  let night = 1;
  const site = await serve((origin) => ({
    "/sitemap.xml": sitemapOf(...["tagged", "plain", "news"].map((name) => `${origin}/${name}`)).replace(
      "</urlset>",
      `<url><loc>${origin}/dated</loc><lastmod>2020-01-01</lastmod></url></urlset>`,
    ),
    "/tagged": ({ headers }) =>
      headers["if-none-match"] ? { status: 304 } : { headers: { etag: '"a"' }, body: html("Tagged") },
    "/plain": html("Plain"),
    "/dated": html("Dated"),
    "/news": () => html(`Night ${night}`),
  }));
  const [first, second] = [scratch("1.warc.gz"), scratch("2.warc.gz")];
  const options = { sitemapUrls: [`${site.origin}/sitemap.xml`], stateDir: scratch(), incremental: true };
  await keep(undefined, options);
  await keep(undefined, { ...options, warc: first });
  night++;
  await keep(undefined, { ...options, warc: second });
  const kinds = (await answers(second)).map(({ path, type, field }) => [
    path,
    field("WARC-Profile")?.split("/").at(-1) ?? type,
  ]);
  expect(Object.fromEntries(kinds)).toMatchObject({
    "/tagged": "server-not-modified",
    "/dated": "server-not-modified",
    "/plain": "identical-payload-digest",
    "/news": "response",
  });
  const replayed = async (replay) =>
    (await keep(undefined, { replay })).pages.filter((page) => !page.includes("sitemap"));
  const all = ["/dated Dated", "/news Night 2", "/plain Plain", "/tagged Tagged"];
  expect(await replayed([second, first])).toEqual(all);
  expect(await keep(undefined, { replay: second })).toMatchObject({
    pages: ["/news Night 2"],
    warnings: [expect.stringContaining("earlier archives: 4")],
  });
  night++;
  await keep(undefined, { ...options, warc: first });
  expect(await replayed(first)).toEqual(all.with(1, "/news Night 3"));
});

test.each([
  [{ warc: "site.zip" }, /must end in .warc.gz/],
  [{ warc: "site.warc", cacheDir: "cache" }, /cannot be used with --replay, --cache/],
  [{ offline: true }, /needs a cache/],
])("%j is refused", (options, message) => expect(keep("http://127.0.0.1:1", options)).rejects.toThrow(message));

describeWith("redis-server")("with Redis", () => {
  test("each worker has a file of its own", async () => {
    const [site, { url }, warc] = [await serveList(), await startRedis(), scratch("site.warc.gz")];
    await Promise.all(times(2, () => keep(site.origin, { warc, redis: { url, job: "job" } })));
    const files = readdirSync(dirname(warc)).map((name) => join(dirname(warc), name));
    const all = (await Promise.all(files.map(statuses))).flat().filter((line) => line.startsWith("/p/"));
    expect([files.length, all.sort()]).toEqual([2, PAGES.map((path) => `${path} 200`).sort()]);
  });
});

describeWith("chromium")("with rendering", () => {
  test("it has what the browser fetched, and a replay renders from it", async () => {
    const site = await serve({
      "/": '<h1></h1><script src="/app.js"></script>',
      "/app.js": typed(
        "text/javascript",
        `fetch("/api", { method: "POST", body: "a" }).then((r) => r.text()).then((name) => document.querySelector("h1").append(name))`,
      ),
      "/api": typed("text/plain", "Built"),
    });
    const [warc, render] = [scratch("site.warc.gz"), { sandbox: false, waitFor: "h1:not(:empty)" }];
    await keep(site.origin, { warc, render });
    expect(await statuses(warc)).toEqual(["/ 200", "/api 200", "/app.js 200", "/robots.txt 404"]);
    const asked = site.hits.length;
    expect([(await keep(site.origin, { replay: warc, render })).pages, site.hits.length]).toEqual([["/ Built"], asked]);
  }, 180_000);
});
