import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { limits } from "@crawl/core";
import { crawlFiles as crawl, png } from "../../../test/downloads.ts";
import { redirectTo, scratch, serve, times } from "../../../test/support.ts";

test("a file is fetched once, under its own size limit, and is listed", async () => {
  const body = "x".repeat(500_000);
  const site = await serve({ "/1": '["/a", "/a#x"]', "/2": '["/a"]', "/a": redirectTo("/b"), "/b": png(body) });
  const { contents, manifest, stats } = await crawl([`${site.origin}/1`, `${site.origin}/2`]);
  expect([contents, site.hitsOn("/a").length, stats.pages]).toEqual([[body, body, body], 1, 2]);
  const sha256 = createHash("sha256").update(body).digest("hex");
  const path = expect.stringMatching(/^a-\w+\.png$/);
  expect(manifest).toEqual([{ url: `${site.origin}/a`, path, bytes: 500_000, type: "image/png", sha256 }]);
});

test("what cannot be had is null in its item, is reported, and leaves nothing behind", async () => {
  const site = await serve({
    "/robots.txt": "User-agent: *\nDisallow: /hidden",
    "/": '["/ok.png", "/gone.png", "/hidden.png", "/cut.png", "/big.png", "/bomb.png", "data:,x"]',
    "/ok.png": png("fine"),
    "/cut.png": (_, response) =>
      void response.writeHead(200, { "content-length": 50 }).write("half", () => response.destroy()),
    "/big.png": (_, response) => void response.writeHead(200, { "content-length": 101 }).write("x"),
    "/bomb.png": { headers: { "content-encoding": "gzip" }, body: gzipSync("x".repeat(101)) },
  });
  const { contents, stats, dir, warnings } = await crawl(site.origin, { maxBytes: 100 });
  expect(contents).toEqual(["fine", ...times(6, () => null)]);
  expect([stats.failed, stats.skipped, readdirSync(dir).length]).toEqual([4, { robots: 1, scheme: 1 }, 2]);
  expect(warnings.filter((line) => line.includes("--max-file-bytes"))).toHaveLength(2);
});

test("a download that breaks off is tried again, and is never seen in part", async () => {
  const dir = scratch();
  const seen = [];
  const site = await serve({
    "/": '["/a.png"]',
    "/a.png": (_, response) => {
      seen.push(readdirSync(dir));
      if (seen.length > 1) return png("whole");
      response.writeHead(200, { "content-length": 5 }).write("wh", () => response.destroy());
    },
  });
  expect([(await crawl(site.origin, { dir })).contents, seen[1]]).toEqual([["whole"], ["manifest.jsonl"]]);
});

test("another origin gets neither credentials nor cookies", async () => {
  const cdn = await serve({ "/a.png": png("A") });
  const site = await serve({ "/": { headers: { "set-cookie": "id=1" }, body: `["${cdn.origin}/a.png", "/b.png"]` } });
  await crawl(site.origin);
  const sent = ([{ headers }]) => [headers.authorization, headers.cookie];
  expect([sent(cdn.hitsOn("/robots.txt")), sent(cdn.hitsOn("/a.png")), sent(site.hitsOn("/b.png"))]).toEqual([
    [undefined, undefined],
    [undefined, undefined],
    ["made up", "id=1"],
  ]);
});

test("a second crawl renews files, or keeps those that are there, and the manifest lists each once", async () => {
  const site = await serve({ "/": '["/a.png", "/b.png"]', "*": png("old") });
  const { dir, items } = await crawl(site.origin);
  site.routes["*"] = png("newer");
  rmSync(join(dir, items[1].path));
  appendFileSync(join(dir, "manifest.jsonl"), '{"url":"http://cut');
  writeFileSync(join(dir, ".partial-left"), "");
  const kept = await crawl(site.origin, { dir, keepExisting: true });
  expect([kept.contents, kept.manifest.length, readdirSync(dir).length]).toEqual([["old", "newer"], 2, 3]);
  expect(kept.stats).toMatchObject({ resources: 2, satisfied: 0, skipped: { "already-downloaded": 1 } });
  const renewed = await crawl(site.origin, { dir });
  expect([renewed.contents, renewed.manifest.map(({ bytes }) => bytes)]).toEqual([
    ["newer", "newer"],
    [5, 5],
  ]);
});

test("a manifest that something else wrote is refused, and left alone", async () => {
  const [dir, text] = [scratch(), '{"path":"../mine"}'];
  writeFileSync(join(dir, "manifest.jsonl"), text);
  await expect(crawl("http://127.0.0.1:1/", { dir })).rejects.toThrow(/line 1 of .* is not a download's/);
  expect(readFileSync(join(dir, "manifest.jsonl"), "utf8")).toBe(text);
});

test("a folder that cannot be written to fails the run, not each file", async () => {
  const site = await serve({ "/": '["/a.png"]', "/a.png": png("A") });
  const { dir, items } = await crawl(site.origin);
  rmSync(join(dir, items[0].path));
  mkdirSync(join(dir, items[0].path));
  const { failure, stats } = await crawl(site.origin, { dir });
  expect([failure, stats.failed]).toEqual([expect.stringMatching(/^Cannot save files in/), 0]);
});

test.each([
  [{ maxPages: 2 }, 6],
  [{ maxItems: 4 }, 4],
  [{ maxPages: 2, maxItems: 100 }, 6],
])("under %j, the items that fit have their files", async (limit, count) => {
  const site = await serve({
    "*": ({ url }) => (url.endsWith("png") ? png("A") : JSON.stringify(times(3, (n) => `${url}/${n}.png`))),
  });
  const { contents } = await crawl(
    times(9, (n) => `${site.origin}/${n}`),
    { plugins: [limits(limit)] },
  );
  expect(contents).toEqual(times(count, () => "A"));
});

test("a run that is stopped still gives the items that were waiting", async () => {
  const site = await serve({ "/": '["/a.png", "/slow.png"]', "/a.png": png("A"), "/slow.png": () => {} });
  const stopper = { name: "stopper", on: { done: ({ request }, { stop }) => request.download && stop("enough") } };
  const { contents, dir } = await crawl(site.origin, { plugins: [stopper] });
  expect([contents, readdirSync(dir).length]).toEqual([["A", null], 2]);
});

test("once the quota of items is met, the files of the items over it are left", async () => {
  const cdn = await serve({ "*": png("A") });
  const site = await serve({ "*": ({ url }) => JSON.stringify(times(10, (n) => `${cdn.origin}${url}/${n}.png`)) });
  const { contents } = await crawl(
    times(20, (n) => `${site.origin}/${n}`),
    { plugins: [limits({ maxItems: 2 })] },
  );
  expect([contents, cdn.hits.length < 40]).toEqual([["A", "A"], true]);
});

test("items are given though their page's host is refused while they wait", async () => {
  const cdn = await serve({ "/a.png": png("A") });
  const site = await serve({ "/": `["${cdn.origin}/a.png"]` });
  const isDown = ({ url }) => url.startsWith(site.origin) && cdn.hits.length > 0;
  const fetch = (request, next) => (isDown(request) ? Promise.reject(new Error("down")) : next(request));
  expect((await crawl(site.origin, { plugins: [{ name: "down", stage: "guard", fetch }] })).contents).toEqual(["A"]);
});

test("the files of an item that a transform drops are not fetched, unless another item has them too", async () => {
  const site = await serve({ "/": '["/a.png", "/b.png", "/b.png#dropped", "/c.png#dropped"]', "*": png("A") });
  const transform = ({ file }) => (file.endsWith("#dropped") ? null : undefined);
  const { contents, manifest } = await crawl(site.origin, { plugins: [{ name: "drop", transform }] });
  expect([contents, manifest.length, site.hitsOn("/c.png")]).toEqual([["A", "A"], 2, []]);
});

test("waiting items that an earlier release stored as a plain request are given, and nothing is sent for them", async () => {
  const site = await serve({ "/": '["/a.png"]', "/a.png": png("A") });
  const asReleased = { name: "as-released", admit: (request) => ({ ...request, task: undefined }) };
  const { contents } = await crawl(site.origin, { plugins: [asReleased] });
  expect([contents, site.hitsOn("/").length]).toEqual([["A"], 1]);
});
