import { createEngine } from "@crawl/core";
import { http } from "@crawl/http";
import { pathsOf, recordingLogger, redirectTo, serve, times } from "../../../test/support.ts";
import { sitemap } from "./plugin.ts";

const NS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const entry = (loc, more = "") => `<url><loc>${loc}</loc>${more}</url>`;
const urlset = (...entries) => `<urlset ${NS}>${entries.join("")}</urlset>`;
const index = (...locs) =>
  `<sitemapindex ${NS}>${locs.map((loc) => `<sitemap><loc>${loc}</loc></sitemap>`).join("")}</sitemapindex>`;

async function crawl(options, ...plugins) {
  const items = [];
  const gaps = [];
  const logger = recordingLogger();
  const handler = (name) => (page) => void items.push({ url: page.url, name, entry: page.request.meta.sitemap });
  const { stats } = await createEngine({ logger, handlers: { parse: handler("parse"), product: handler("product") } })
    .use(http())
    .use([sitemap(options), { name: "gaps", on: { gap: ({ url }) => gaps.push({ url }) } }, ...plugins])
    .run();
  return { items, stats, paths: pathsOf(items), gaps: pathsOf(gaps), warnings: logger.warnings };
}

test("rules, follow and filter decide what is fetched, and the rest is counted", async () => {
  const { origin } = await serve({
    "/robots.txt": "Sitemap: /top",
    "/top": index("/in", "/out"),
    "/in": urlset(entry("/p/1", "<priority>1</priority>"), entry("/p/old"), entry("/p/drop"), entry("/about")),
    "*": "page",
  });
  const processRequest = (request) => (request.url.endsWith("drop") ? undefined : request);
  const rules = [{ match: /\/p\//, handler: "product", processRequest }];
  const { items, stats } = await crawl({
    urls: [origin],
    rules,
    follow: "/in",
    filter: ({ loc }) => !loc.endsWith("old"),
  });
  expect(items).toMatchObject([{ url: `${origin}/p/1`, name: "product", entry: { priority: 1 } }]);
  expect(stats.skipped).toEqual({ filtered: 3, "no-rule": 1 });
});

test("an alternate shares the filter's verdict, and never displaces a page's own entry", async () => {
  const to = (href) => `<link rel="alternate" hreflang="de" href="${href}"/>`;
  const listing = urlset(entry("/a", to("/b") + to("/c") + to("/old")), entry("/b"), entry("/old", to("/d")));
  const { origin } = await serve({ "/s": listing, "*": "page" });
  const { items, paths } = await crawl({
    urls: [`${origin}/s`],
    alternateLinks: true,
    filter: ({ loc }) => !loc.endsWith("old"),
  });
  expect(paths).toEqual(["/a", "/b", "/c"]);
  expect(items.find(({ url }) => url.endsWith("/b")).entry.loc).toBe(`${origin}/b`);
});

test("a sitemap that fails, is cut, is skipped or is none gives a warning and a gap", async () => {
  const { origin } = await serve({
    "/s": index("/gone", "/cut", "/page", "/denied", "/back"),
    "/cut": urlset(entry("/a")).slice(0, -4),
    "/gone": { status: 404 },
    "/back": redirectTo("/s"),
    "*": "<html>",
  });
  const deny = {
    name: "deny",
    fetch: async (request, next) => (request.url.endsWith("denied") ? { skip: "no" } : next(request)),
  };
  const { paths, gaps, warnings, stats } = await crawl({ urls: [`${origin}/s`] }, deny);
  expect([paths, gaps, stats.failed]).toEqual([["/a"], ["/cut", "/denied", "/gone", "/page"], 0]);
  expect(warnings.map((line) => line.split(" ")[0]).sort()).toEqual(gaps.map((path) => origin + path));
});

test("a named page leads to the usual paths, past one that is skipped", async () => {
  const { origin } = await serve({ "/docs": "<html>", "/sitemap_index.xml": urlset(entry("/docs")) });
  const deny = {
    name: "deny",
    fetch: async (request, next) => (request.url.endsWith("sitemap.xml") ? { skip: "no" } : next(request)),
  };
  expect(await crawl({ urls: [`${origin}/docs`] }, deny)).toMatchObject({ paths: ["/docs"], gaps: [], warnings: [] });
});

test("having no sitemap is a warning for urls, but not for sites", async () => {
  const { origin } = await serve({});
  expect((await crawl({ urls: [origin] })).warnings).toEqual([expect.stringMatching(/No sitemap was found/)]);
  expect(await crawl({ sites: [`${origin}/any`] })).toMatchObject({ warnings: [], gaps: [] });
});

test("a broken connection is retried, and no cut URL is fetched", async () => {
  let tries = 0;
  const flaky = (request, response) => {
    const body = `http://${request.headers.host}/a\nhttp://${request.headers.host}/bcd`;
    if (++tries > 1) return body;
    response.write(body.slice(0, -1), () => setTimeout(() => response.destroy(), 50));
  };
  const { origin } = await serve({ "/s": flaky, "*": "page" });
  const again = { name: "again", recover: (_, request) => (tries < 2 ? { requeue: request } : undefined) };
  expect(await crawl({ urls: [`${origin}/s`] }, again)).toMatchObject({ paths: ["/a", "/bcd"], gaps: [] });
});

test("a small limit does not wait for every sitemap", async () => {
  const children = times(30, (n) => `/s/${n}`);
  const site = await serve({
    "/s": index(...children),
    "*": ({ url }) => (url.startsWith("/s/") ? urlset(...times(5, (n) => entry(`/p${url}/${n}`))) : "page"),
  });
  const { paths } = await crawl({ urls: [`${site.origin}/s`] }, { name: "limit", capacity: { pages: 3 } });
  expect(paths).toHaveLength(3);
  expect(site.hits.filter(({ path }) => path.startsWith("/s/")).length).toBeLessThan(15);
});

const listener = (name, heard) => ({ name: `on-${name}`, on: { [name]: (event) => heard.push(event) } });

test("a source is announced when it is asked for, and again if it is read soundly", async () => {
  const { origin } = await serve({ "/robots.txt": "Sitemap: /a\nSitemap: /b", "/a": urlset(), "/b": "<html>" });
  const heard = [];
  await crawl({ urls: [origin] }, listener("source", heard));
  const paths = (wanted) => pathsOf(heard.filter(({ read }) => read === wanted));
  expect([paths(false), paths(true)]).toEqual([
    ["/a", "/b", "/robots.txt"],
    ["/a", "/robots.txt"],
  ]);
});

test("a password reaches the engine as a seed's, and nothing else", async () => {
  const { origin } = await serve({ "/sitemap.xml": index("/gone", "/s"), "/s": urlset(entry("/a")), "/a": "" });
  const [seeds, responses] = [[], []];
  const urls = [origin.replace("//", "//me:secret@")];
  const { items, warnings } = await crawl({ urls }, listener("seed", seeds), listener("response", responses));
  expect(seeds[0].credentials).toEqual({ username: "me", password: "secret" });
  expect([items.length, warnings.length]).toEqual([1, 1]);
  expect(JSON.stringify([items, warnings, responses.map(({ request }) => request)])).not.toContain("secret");
});

test("a crawl that its rules left empty has not failed", async () => {
  const { origin } = await serve({ "/s": urlset(entry("/a")) });
  const rules = [{ match: "nothing" }];
  expect(
    await createEngine({})
      .use([...http(), sitemap({ urls: [`${origin}/s`], rules })])
      .run(),
  ).toMatchObject({ completed: true });
});

const sound = (more) => urlset(entry("https://site.test/a", more));
test.each([
  [
    "nothing in a sound one",
    `\uFEFF<?xml version="1.0"?>\n${sound("<lastmod>2024-03-05T10:00+01:00</lastmod>")}`,
    undefined,
  ],
  ["nothing in a feed", "<rss><item><link>/a</link><pubDate>5 Mar 2024</pubDate></item></rss>", undefined],
  ["a line before the declaration", `\n<?xml version="1.0"?>${sound()}`, /before its XML declaration/],
  ["a relative URL", urlset(entry("/a")), /relative URL/],
  ["a long URL", urlset(entry(`https://site.test/${"a".repeat(2030)}`)), /2,048 characters/],
  ["a time with no zone", sound("<lastmod>2024-03-05T10:00:00</lastmod>"), /W3C date/],
  ["a changefreq", sound("<changefreq>often</changefreq>"), /changefreq.*often/],
  ["a priority", sound("<priority>0,5</priority>"), /priority/],
  ["a bare ampersand", urlset(entry("https://site.test/?a&b")), /&amp;/],
  ["an index's element", urlset("<sitemap><loc>https://site.test/s</loc></sitemap>"), /mixes|within an index/],
  ["an index in an index", index("https://site.test/s"), /within an index/],
  ["a web page", "<html>", /HTML page/],
  ["too many URLs", "https://site.test/a\n".repeat(50_001), /50,001 URLs/],
])("the sitemap event names %s", async (_, body, violation) => {
  const { origin } = await serve((own) => ({ "/top": index(`${own}/s`), "/s": body }));
  const heard = [];
  await crawl({ urls: [`${origin}/top`], follow: origin, filter: () => false }, listener("sitemap", heard));
  const { violations } = heard.find(({ url }) => url.endsWith("/s"));
  expect(new Set(violations.map((text) => violation?.test(text)))).toEqual(new Set(violation ? [true] : []));
});
