import { setTimeout as sleep } from "node:timers/promises";
import { LinkExtractor } from "@crawl/spider";
import { crawl } from "../../../../test/command.ts";
import { describeWith } from "../../../../test/programs.ts";
import { html, readLines, recordingLogger, scratch, serve, sitemapOf, times } from "../../../../test/support.ts";
import { watchedSite } from "../../../../test/watched-site.ts";

const dated = (days) =>
  sitemapOf(...Object.keys(days)).replace(
    /<loc>(.*?)<\/loc>/g,
    (loc, path) => `${loc}<lastmod>2020-01-0${days[path]}</lastmod>`,
  );
const tagged = (body) => (request) =>
  request.headers["if-none-match"] === "1" ? { status: 304 } : { headers: { etag: "1" }, body };

/** Crawls the site once. */
async function watched(routes, options) {
  const { site, run, again } = await watchedSite(routes, options);
  return { site, run, again, first: await again() };
}

test("an unchanged lastmod spares the request, until the page is too old to trust it", async () => {
  const { site, again, first } = await watched({
    "/sitemap.xml": dated({ "/": 1, "/a": 1, "/b": 1 }),
    "/robots.txt": "",
    "*": html("Same"),
  });
  expect(first).toEqual({ "/": "new", "/a": "new", "/b": "new" });
  const edits = { "/sitemap.xml": dated({ "/": 1, "/a": 2, "/c": 1 }), "/": html("Lied"), "/a": html("Edited") };
  expect([await again(edits), site.hitsOn("/")]).toEqual([{ "/a": "changed", "/b": "gone", "/c": "new" }, []]);
  expect(await again({}, { incremental: { maxAgeMs: 0 } })).toEqual({ "/": "changed" });
});

test("the pages behind a 304 are reached, and only a change in the items counts", async () => {
  const { site, again } = await watched({
    "/": tagged(html("", "/a")),
    "/a": html("A", "/b", "/c"),
    "/b": html("B", "/d"),
    "/c": html("C"),
    "/d": html("D"),
  });
  expect(await again({ "/a": html("A", "/b", "/c", "/d"), "/c": html("Edited") })).toEqual({ "/c": "changed" });
  expect(site.hitsOn("/")[0].headers["if-none-match"]).toBe("1");
});

test("a 410 or a lost link is gone once, and new when it comes back", async () => {
  const { again } = await watched({ "/": html("", "/a", "/b"), "/a": html("A"), "/b": html("B") });
  expect(await again({ "/": html("", "/a"), "/a": { status: 410 } })).toEqual({ "/a": "gone", "/b": "gone" });
  expect(await again()).toEqual({});
  expect(await again({ "/a": html("A") })).toEqual({ "/a": "new" });
});

test.each([
  ["an outage", { "/hub": { status: 503 } }, {}],
  ["a maintenance page", { "/hub": { status: 302, headers: { location: "/" } } }, {}],
  ["a redirect to another site", { "/hub": { status: 302, headers: { location: "http://other.test/" } } }, {}],
  ["a ban", { "/hub": { status: 403 } }, {}],
  ["a failed sitemap", { "/sitemap.xml": { status: 500 } }, {}],
  ["a cut sitemap", { "/sitemap.xml": sitemapOf("/listed").slice(0, 75) }, {}],
  ["a page in place of the sitemap", { "/sitemap.xml": html("Back soon") }, {}],
  ["a missing sitemap", { "/sitemap.xml": { status: 404 } }, {}],
  ["a new robots.txt rule", { "/robots.txt": "User-agent: *\nDisallow: /hub" }, {}],
  ["a page limit", {}, { maxPages: 1 }],
  ["a depth limit", {}, { maxDepth: 0 }],
  ["a narrower scope", {}, { deny: /hub/ }],
  ["a sitemap filter", {}, { sitemapFilter: () => false }],
  ["other start URLs", {}, { discoverSitemaps: false }],
])("%s makes nothing gone", async (_, trouble, options) => {
  const routes = {
    "/robots.txt": "",
    "/sitemap.xml": sitemapOf("/listed"),
    "/": html("", "/hub"),
    "/hub": html("", "/leaf"),
    "/leaf": html(""),
    "/listed": html(""),
  };
  const { again } = await watched({ ...routes });
  expect([await again(trouble, options), await again(routes)]).toEqual([{}, {}]);
});

test("a changed handler sees every page again", async () => {
  const { again } = await watched({ "/": tagged(html("Home")) });
  expect(await again({}, { handlers: { parse: ({ url }) => ({ url, more: 1 }) } })).toEqual({ "/": "changed" });
});

test("a widened LinkExtractor reaches the pages behind a 304", async () => {
  const { again } = await watched({ "/": tagged(html("", "/a", "/b")), "/a": html("A"), "/b": html("B") });
  const allowing = (allow) => ({ rules: [{ match: new LinkExtractor({ allow }), handler: "parse" }] });
  await again({}, allowing(/\/a$/));
  expect(await again({ "/b": html("Edited") }, allowing(/\/[ab]$/))).toEqual({ "/b": "changed" });
});

test("a change is not forgotten when its item failed a later hook", async () => {
  const { again } = await watched({ "/": html("", "/a"), "/a": html("A") });
  const plugins = [{ name: "strict", item: () => Promise.reject(new Error("invalid")) }];
  expect([await again({ "/a": html("B") }, { plugins }), await again()]).toEqual([{}, { "/a": "changed" }]);
});

test.each([
  ["a date with no time is not trusted on its own day", new Date().toISOString().slice(0, 10), { "/": "changed" }],
  ["a date with a time is trusted at once", `${new Date().toISOString().slice(0, 10)}T00:00:01Z`, {}],
])("%s", async (_, lastmod, changes) => {
  const map = sitemapOf("/").replace("</loc>", `$&<lastmod>${lastmod}</lastmod>`);
  const { again } = await watched({ "/sitemap.xml": map, "/": html("Morning") });
  expect(await again({ "/": html("Evening") })).toEqual(changes);
});

test.each([
  ["disallowed", { "/robots.txt": "User-agent: *\nDisallow: /a" }, {}],
  ["filtered", {}, { deny: /\/a$/ }],
])("a page in a session that is newly %s is not gone", async (_, edits, options) => {
  const rules = [{ handler: "parse", follow: true, processRequest: (request) => ({ ...request, session: "a" }) }];
  const { again, first } = await watched({ "/": html("", "/a"), "/a": html("A") }, { rules });
  expect([first["/a"], await again(edits, options)]).toEqual(["new", {}]);
});

test("a failure that will be the same tomorrow does not keep other pages from being gone", async () => {
  const loop = { status: 302, headers: { location: "/loop" } };
  const { again } = await watched({ "/": html("", "/a", "/loop"), "/a": html("A"), "/loop": loop });
  expect(await again({ "/": html("", "/loop") })).toEqual({ "/a": "gone" });
});

test("a resource is asked for again behind a 304, and its failure hides no gone page", async () => {
  const parse = (page) => page.follow({ url: "/logo", resource: true, handler: null }) ?? { url: page.url };
  const routes = { "/": tagged(html("", "/hub")), "/hub": html("", "/a"), "/a": "", "/logo": { status: 501 } };
  const { again, site } = await watched(routes, { handlers: { parse } });
  const changes = await again({ "/hub": { status: 410 } });
  expect([changes, site.hitsOn("/logo").length]).toEqual([{ "/hub": "gone", "/a": "gone" }, 1]);
});

test("a page that an output has lost is given again, once", async () => {
  const { again } = await watched({ "/": tagged(html("", "/a")), "/a": tagged(html("A")) });
  const losing = (path) => ({
    plugins: [{ name: "mirror", on: { seed: ({ url }, { emit }) => emit("lost", { url: path && url + path }) } }],
  });
  expect([await again({}, losing("a")), await again()]).toEqual([{ "/a": "new" }, {}]);
  const all = [await again({}, { ...losing(), maxPages: 1 }), await again(), await again()];
  expect(all).toEqual([{ "/": "new" }, { "/a": "new" }, {}]);
});

describe("with guards", () => {
  test("memory from a crawl without them changes only in the duplicates", async () => {
    const home = html("", "/sale?utm_source=x", "/p?utm_source=x", "/p");
    const { again } = await watched({ "/": home, "*": html("Same") });
    const guarded = () => again({}, { guards: true });
    expect([await guarded(), await guarded()]).toEqual([{ "/p?utm_source=x": "gone" }, {}]);
  });

  test("a fresh session id is no change, and the page keeps the URL that it was first given under", async () => {
    const { again } = await watched({ "/": html("", "/a?PHPSESSID=1"), "*": html("A") }, { guards: true });
    expect(await again({ "/": html("", "/a?PHPSESSID=2") })).toEqual({});
    expect(await again({ "*": html("B") })).toEqual({ "/a?PHPSESSID=1": "changed" });
    expect(await again({ "/": html("") })).toEqual({ "/a?PHPSESSID=1": "gone" });
  });
});

test("with canonicalOnly, a copy has an item only while its original is broken", async () => {
  const copy = tagged(`${html("Copy")}<link rel="canonical" href="/original">`);
  const routes = { "/": html("", "/copy"), "/copy": copy, "/original": { status: 404 } };
  const { again, first } = await watched(routes, { canonicalOnly: true });
  expect([first["/copy"], await again()]).toEqual(["new", {}]);
  expect(await again({ "/original": tagged(html("Original")) })).toEqual({ "/original": "new", "/copy": "gone" });
  expect(await again()).toEqual({});
});

describeWith("chromium")("with Chromium", () => {
  test("a rendered page changes behind a document that does not", async () => {
    const script = "fetch('/data').then((r) => r.text()).then((text) => (document.body.innerHTML = '<h1>' + text))";
    const routes = { "/": tagged(`<body><script>${script}</script>`), "/data": "1" };
    const { again } = await watched(routes, { render: { waitFor: "h1", sandbox: false } });
    expect(await again({ "/data": "2" })).toEqual({ "/": "changed" });
  });
});

test("killed and resumed, a run reports each change once; the next, with none, exits 0", async () => {
  const list = (from) => sitemapOf(...times(300, (n) => `/${n + from}`));
  const site = await serve({ "/robots.txt": "", "/sitemap.xml": list(0), "*": html("Old") });
  const out = scratch("changes.jsonl");
  const args = [site.origin, "--from", "sitemap", "--state", scratch("state"), "--incremental", "-o", out];
  await crawl(...args);
  let served = 0;
  site.routes = {
    ...site.routes,
    "/sitemap.xml": list(20),
    "*": () => {
      if (++served === 200) killed.child.kill("SIGKILL");
      return sleep(10, html("New"));
    },
  };
  const killed = crawl(...args);
  expect([(await killed).code, (await crawl(...args)).code]).toEqual([null, 0]);
  const counts = ["new", "changed", "gone"].map(
    (kind) => readLines(out).filter(({ change }) => change === kind).length,
  );
  expect(counts).toEqual([20, 280, 20]);
  expect([await crawl(...args), readLines(out)]).toMatchObject([
    { code: 0, stderr: expect.stringMatching(/Nothing has changed/) },
    [],
  ]);
});

test("a run that reaches no page reports nothing gone, though it completes by the user's own filter", async () => {
  const routes = { "/robots.txt": "", "/sitemap.xml": sitemapOf("/a"), "/a": html("A"), "/b": html("B") };
  const { site, run, again } = await watchedSite(routes, { startUrls: [], discoverSitemaps: false });
  const options = { sitemapUrls: [`${site.origin}/sitemap.xml`], deny: /\/b$/ };
  await run({}, options);
  expect([
    await again({ "/sitemap.xml": sitemapOf("/b") }, options),
    await again({ "/sitemap.xml": sitemapOf("/a") }, options),
  ]).toEqual([{}, {}]);
});

test("a cache, which hides changes, is warned of", async () => {
  const logger = recordingLogger();
  await (await watchedSite({ "/": "" })).run({}, { cacheDir: scratch(), logger });
  expect(logger.warnings).toEqual([expect.stringContaining("--cache replays")]);
});

test("a page that is blank for two nights is asked for in full until it is back", async () => {
  const { again } = await watched({
    "/sitemap.xml": dated({ "/": 1, "/a": 1 }),
    "/": html("Home"),
    "/a": html("A", "/b"),
    "/b": html("B"),
  });
  await again({ "/sitemap.xml": dated({ "/": 1, "/a": 2 }), "/a": "" });
  await again();
  expect(await again({ "/a": html("A", "/b") })).toEqual({ "/a": "changed", "/b": "new" });
});

test("so is a challenge page whose text differs each night", async () => {
  const { again } = await watched({ "/sitemap.xml": dated({ "/": 1 }), "/": html("Home", "/") });
  await again({ "/sitemap.xml": dated({ "/": 2 }), "/": html("Ray 1") });
  await again({ "/": html("Ray 2") });
  expect(await again({ "/": html("Home", "/") })).toEqual({ "/": "changed" });
});
