import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../../../../test/programs.ts";
import { readLines, recordingLogger, scratch, serve } from "../../../../test/support.ts";
import { defineSpider } from "../index.ts";

async function start(options) {
  const logger = recordingLogger();
  const handlers = { parse: (page) => ({ url: page.url, heading: page.field("h1") }) };
  const { items } = await defineSpider({ logger, handleSignals: false, handlers, ...options }).start();
  return { items: [...items], warnings: logger.warnings };
}

test("a crawl without rendering warns of shells once, unless a request has declined rendering", async () => {
  const site = await serve({ "*": '<div id="root"></div><script src="/app.js"></script>', "/robots.txt": "" });
  const startUrls = ["/a", "/b"].map((path) => site.origin + path);
  expect((await start({ startUrls })).warnings).toEqual([expect.stringMatching(/empty shell.*--render-auto/)]);
  expect((await start({ startUrls: [{ url: site.origin, render: false }] })).warnings).toEqual([]);
});

test.each([
  ["a small one among pages with content", "/p/shell", 0],
  ["a large one in a section of its own", "/app/shell", 9000],
])("a shell is found late in a crawl: %s", async (_, path, padding) => {
  const shell = `<div id="root"></div><script src="/app.js"></script><!--${" ".repeat(padding)}-->`;
  const site = await serve({ "*": `<p>${"Tea. ".repeat(2000)}`, [path]: shell, "/robots.txt": "" });
  const startUrls = [...Array.from({ length: 25 }, (_, n) => `/p/${n}`), path].map((each) => site.origin + each);
  expect((await start({ startUrls, concurrency: 1 })).warnings).toEqual([expect.stringContaining(path)]);
});

test("screenshots are refused with auto, and in the folder of the files", async () => {
  const [startUrls, screenshots] = [["http://127.0.0.1:1/"], scratch("shots")];
  await expect(start({ startUrls, render: { screenshots, auto: true } })).rejects.toThrow(/every page in the browser/);
  await expect(start({ startUrls, render: { screenshots }, files: `${screenshots}/` })).rejects.toThrow(/their own/);
});

describeWith("chromium")("with Chromium", () => {
  test("a screenshot has the whole page with its images, and is listed like a file", async () => {
    const site = await serve({
      "/tall":
        '<!doctype html><body style="margin: 0"><div style="height: 9000px"></div><img loading="lazy" src="/image" style="display: block">',
      "/image": {
        headers: { "content-type": "image/svg+xml" },
        body: '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="123"/>',
      },
    });
    const screenshots = scratch("shots");
    const { items } = await start({
      startUrls: [`${site.origin}/tall`, `${site.origin}/image`],
      render: { screenshots },
    });
    const [none, path] = items.sort((a, b) => a.url.localeCompare(b.url)).map(({ screenshot }) => screenshot);
    expect([none, path]).toEqual([null, expect.stringMatching(/^tall-[\da-f]{16}\.png$/)]);
    expect(readFileSync(join(screenshots, path)).readUInt32BE(20)).toBe(9123);
    expect(readLines(join(screenshots, "manifest.jsonl"))).toMatchObject([{ url: `${site.origin}/tall`, path }]);
  });

  test("auto keeps a named charset through a cache, and an incremental crawl sees what a script fetches", async () => {
    const script =
      'fetch("/price").then((answer) => answer.text()).then((price) => (heading.textContent = "é " + price))';
    const body = Buffer.from(`<h1 id="heading"></h1><script>${script}</script>`, "latin1");
    const site = await serve({
      "/": ({ headers }) => (headers["if-none-match"] ? { status: 304 } : { headers: { etag: '"1"' }, body }),
      "/price": "1",
    });
    const options = { startUrls: [site.origin], render: { auto: true }, charset: "windows-1252" };
    const [cacheDir, nightly] = [scratch("cache"), { stateDir: scratch("state"), incremental: true }];
    const headingOf = async (more) => (await start({ ...options, ...more })).items.map(({ heading }) => heading);
    expect(await headingOf({ cacheDir, ...nightly })).toEqual(["é 1"]);
    site.routes["/price"] = "2";
    expect([await headingOf({ cacheDir }), await headingOf(nightly)]).toEqual([["é 1"], ["é 2"]]);
  });
});
