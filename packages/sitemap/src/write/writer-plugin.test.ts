import { readFileSync } from "node:fs";
import { join } from "node:path";
import { limits, scope } from "@crawl/core";
import { canonical, guards, linkRules } from "@crawl/link-extractor/plugin";
import { robots } from "@crawl/robots/plugin";
import { incremental, store } from "@crawl/store";
import { crawlWith } from "../../../../test/engine.ts";
import { html, redirectTo, scratch, serve } from "../../../../test/support.ts";
import { sitemapWriter } from "../plugin.ts";

function crawl({ origin }, dir, ...more) {
  const plugins = [
    scope(),
    robots(),
    guards(),
    canonical(),
    linkRules({ rules: [{ handler: "parse", follow: true }] }),
  ];
  if (dir) plugins.push(sitemapWriter({ dir }));
  return crawlWith(origin, { retries: 0, handlers: { parse: ({ url }) => ({ url }) }, plugins: [...plugins, ...more] });
}
const xmlIn = (dir) => readFileSync(join(dir, "sitemap.xml"), "utf8");
const listed = (dir) => [...xmlIn(dir).matchAll(/<loc>http:..[^/]+(.*?)</g)].map((match) => match[1]).sort();
const tagged = (body) => (request) =>
  request.headers["if-none-match"] ? { status: 304 } : { body, headers: { etag: "1" } };

test("lists the indexable, canonical pages, without tracking parameters", async () => {
  const site = await serve({
    "/": html("", "/a?utm_source=x", "/old", "/hidden", "/copy", "/gone", "/data"),
    "/a?utm_source=x": '<link rel="canonical" href="/a">',
    "/old": redirectTo("/b"),
    "/b": { headers: { "last-modified": "Tue, 05 Mar 2024 10:00:00 GMT" } },
    "/hidden": { headers: { "x-robots-tag": "noindex" } },
    "/copy": '<link rel="canonical" href="/b">',
    "/data": { headers: { "content-type": "application/json" } },
  });
  const dir = scratch();
  await crawl(site, dir);
  expect(listed(dir)).toEqual(["/", "/a", "/b"]);
  expect(xmlIn(dir)).toContain("/b</loc><lastmod>2024-03-05T10:00:00.000Z");
});

test("is whole after a resume, and an unfinished crawl replaces nothing", async () => {
  const site = await serve({ "*": html("", "/a", "/b") });
  const [dir, state] = [scratch(), scratch()];
  const first = await crawl(site, dir, store(state), limits({ maxPages: 1 }));
  expect([listed(dir), first.warnings]).toEqual([["/"], [expect.stringMatching(/lacks the pages beyond the limit/)]]);
  const second = await crawl(site, dir, store(state), limits({ maxPages: 2 }));
  expect([listed(dir), second.warnings]).toEqual([["/"], [expect.stringMatching(/left as it was.*max-pages/)]]);
  await crawl(site, dir, store(state));
  expect(listed(dir)).toEqual(["/", "/a", "/b"]);
});

test("keeps the pages that are unchanged or briefly down, and drops those that are gone", async () => {
  const site = await serve({ "/": tagged(html("", "/a", "/b", "/c")), "/a": tagged(""), "/b": "", "/c": "" });
  const [dir, state] = [scratch(), scratch()];
  await crawl(site, dir, store(state), incremental());
  Object.assign(site.routes, { "/b": { status: 500 }, "/c": { status: 404 } });
  const { stats } = await crawl(site, dir, store(state), incremental());
  expect([stats.satisfied, listed(dir)]).toEqual([2, ["/", "/a", "/b"]]);
});

test("a site that is down leaves the sitemap as it was, and says so", async () => {
  const site = await serve({ "/": "" });
  const dir = scratch();
  await crawl(site, dir);
  site.routes["/"] = { status: 500 };
  expect((await crawl(site, dir)).warnings.at(-1)).toMatch(/left as it was/);
  expect(listed(dir)).toEqual(["/"]);
});

test("a crawl that began without it is refused", async () => {
  const site = await serve({ "*": html("", "/a") });
  const state = scratch();
  await crawl(site, undefined, store(state), limits({ maxPages: 1 }));
  await expect(crawl(site, scratch(), store(state))).rejects.toThrow(/began without/);
});
