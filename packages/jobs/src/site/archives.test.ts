import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { html, pathsOf, recordingLogger, scratch, serve } from "../../../../test/support.ts";
import { defineAudit, defineSite, scrape } from "../index.ts";

const quiet = () => ({ logger: recordingLogger(), handleSignals: false });

test("a site, its documents, an audit and one page can all be had from an archive", async () => {
  const notes = `# Notes\n\n${"Many words. ".repeat(100_000)}`;
  const site = await serve({
    "/robots.txt": { headers: { "content-type": "text/plain" }, body: "User-agent: *\nAllow: /" },
    "/": html("Home", "/notes", "/gone"),
    "/notes": { headers: { "content-type": "text/markdown" }, body: notes },
  });
  const [replay, documents] = [scratch("site.warc.gz"), { documents: true, markdown: true }];
  const live = await defineSite({ urls: site.origin, warc: replay, ...documents, ...quiet() }).start();
  const asked = site.hits.length;
  const { items } = await defineSite({ replay, ...documents, ...quiet() }).start();
  const texts = (all) => Array.from(all, ({ markdown }) => markdown.length).sort();
  expect([pathsOf(items), texts(items)]).toEqual([["/", "/notes"], texts(live.items)]);
  expect(pathsOf((await defineSite({ replay, ...quiet() }).start()).items)).toEqual(["/"]);
  const findings = (await defineAudit({ target: site.origin, replay, ...quiet() }).start()).items;
  expect(pathsOf(findings.filter(({ rule }) => rule === "broken-link"))).toEqual(["/gone"]);
  expect(await scrape(site.origin, { replay, fields: { name: "h1" } })).toMatchObject([{ name: "Home" }]);
  expect(site.hits.length).toBe(asked);
});

test("a folder is a site, with the pages that nothing links to", async () => {
  const urls = scratch();
  mkdirSync(join(urls, "guide"));
  const files = {
    "index.html": html("Home", "guide/"),
    "guide/index.html": html("Guide"),
    "alone.html": html("Alone"),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(urls, name), text);
  const { items } = await defineSite({ urls, baseUrl: "https://site.test/docs/", ...quiet() }).start();
  expect(pathsOf(items)).toEqual(["/docs/", "/docs/alone.html", "/docs/guide/"]);
  await expect(defineSite({ urls, warc: scratch("site.warc") }).start()).rejects.toThrow(/a folder of pages/);
});
