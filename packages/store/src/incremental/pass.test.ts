import { html, redirectTo, sitemapOf, times } from "../../../../test/support.ts";
import { watchedSite } from "../../../../test/watched-site.ts";

const PAGES = times(20, (n) => `/p/${n}`);
const ALL = ["/", ...PAGES].sort();
const others = (title) => ({ "*": ({ url }) => (url.startsWith("/p/") ? html(title) : { status: 404 }) });
const HUB = { "/": html("", ...PAGES), ...others("Old") };

/** The paths of the items that so many runs give together. */
async function changesOf({ again }, runs, options) {
  const paths = [];
  for (let n = 0; n < runs; n++) paths.push(...Object.keys(await again({}, options)));
  return paths.sort();
}

const stopAfter = (requests) => ({
  name: "clock",
  setup({ stop, stats }) {
    return { on: { response: () => stats.requests > requests && stop("out-of-time") } };
  },
});

test.each([
  ["links", HUB, { maxPages: 6 }],
  ["links, under a limit on items", HUB, { maxItems: 6 }],
  ["a sitemap", { ...HUB, "/": html(""), "/sitemap.xml": sitemapOf(...PAGES) }, { maxPages: 6 }],
  ["a chain", Object.fromEntries(["/", ...PAGES].map((path, n) => [path, html("", PAGES[n] ?? "/")])), { maxPages: 6 }],
])("four runs of six give each of 21 pages once: %s", async (_, routes, limit) => {
  expect(await changesOf(await watchedSite({ ...routes }), 4, limit)).toEqual(ALL);
});

test("the next pass keeps the order of the last, so no edit waits longer than one", async () => {
  const watched = await watchedSite({ ...HUB }, { concurrency: 1 });
  await watched.again({}, { maxPages: 15 });
  // Time for what was postponed to reach the disk, where it is sorted.
  await watched.again({}, { maxPages: 15, delayMs: 60 });
  Object.assign(watched.site.routes, { "/": html("New", ...PAGES), ...others("New") });
  expect(await changesOf(watched, 3, { maxPages: 7 })).toEqual(ALL);
});

test("a run that completes has checked every page, though the one before met a limit", async () => {
  const { run, again, site } = await watchedSite({ ...HUB });
  await again();
  await again({}, { maxPages: 10 });
  const { completed, items } = await run({ "/": html("New", ...PAGES), ...others("New") });
  expect([completed, items.length, ALL.map((path) => site.hitsOn(path).length)]).toEqual([true, 21, ALL.map(() => 1)]);
});

test("more broken links than the limit do not use up every run", async () => {
  const watched = await watchedSite({ ...HUB, "/": html("", ...times(10, (n) => `/broken/${n}`), ...PAGES) });
  expect(await changesOf(watched, 6, { maxPages: 6 })).toEqual(ALL);
});

test("nor do redirects, under another plugin's limit on requests", async () => {
  const routes = {
    "/": html("", ...PAGES.map((path) => `/old${path}`)),
    "*": ({ url }) => (url.startsWith("/old") ? redirectTo(url.slice(4), 301) : html("")),
  };
  const watched = await watchedSite(routes, { discoverSitemaps: false, obeyRobots: false, concurrency: 1 });
  expect(await changesOf(watched, 5, { plugins: [stopAfter(12)] })).toEqual(ALL);
});

test("pages are reported gone when the pass ends, as many at a time as the limit on items allows", async () => {
  const watched = await watchedSite({ ...HUB });
  await watched.again();
  Object.assign(watched.site.routes, { "/": html("", ...PAGES.slice(0, 12)), "/p/0": { status: 404 } });
  expect(await changesOf(watched, 2, { maxPages: 5 })).toEqual([]);
  expect(await changesOf(watched, 3, { maxItems: 4 })).toEqual(["/p/0", ...PAGES.slice(12)].sort());
});

describe("with many items to a page", () => {
  const parse = (page) => page.css("li").map((row) => ({ url: page.url, row: row.text() }));
  const list = (...rows) => rows.map((row) => `<li>${row}</li>`).join("");
  const rowsOf = ({ items }) => items.map(({ row, change }) => `${row ?? "page"} ${change}`);
  const shop = (...rows) =>
    watchedSite({ "/": list(...rows) + html("", "/2"), "/2": list("x", "y") }, { handlers: { parse } });

  test("a page that has changed gives all its rows, and one that has lost them is gone", async () => {
    const { run } = await shop("a", "b");
    expect([rowsOf(await run()).length, rowsOf(await run())]).toEqual([4, []]);
    expect(rowsOf(await run({ "/2": list("x", "z") }))).toEqual(["x changed", "z changed"]);
    expect(rowsOf(await run({ "/2": "" }))).toEqual(["page gone"]);
  });

  test("a page that the limit cut is given again in full", async () => {
    const { run } = await shop("a", "b");
    const next = async () => rowsOf(await run({}, { maxItems: 3 }));
    expect([await next(), await next(), await next()]).toEqual([
      ["a new", "b new", "x new"],
      ["x changed", "y changed"],
      [],
    ]);
  });

  test("a page with more rows than the limit is given in parts", async () => {
    const { run } = await shop(..."abcdef");
    const next = async () =>
      rowsOf(await run({}, { maxItems: 4 }))
        .map(([row]) => row)
        .join("");
    expect([await next(), await next(), await next()]).toEqual(["abcd", "efxy", ""]);
  });
});
