import { select } from "@crawl/html";
import { store } from "@crawl/store";
import { crawlWith } from "../../../../test/engine.ts";
import { describeWith } from "../../../../test/programs.ts";
import { pathsOf, scratch, serve, times } from "../../../../test/support.ts";
import { browser } from "../index.ts";
import { patternOf } from "./lessons.ts";

const TEXT = "<p>The server wrote this page out, and it says all that it has to say.</p>".repeat(6);
/** The request that it makes shows that the page was rendered. */
const SEEN = '<script>fetch("/seen" + location.pathname)</script>';

/** Crawls with `auto`. An item has the page's heading, and all links are followed. */
function crawl(urls, options, { plugins = [], ...http } = {}) {
  const handling = {
    name: "handling",
    setup: (context) => ({
      handlers: {
        parse(page) {
          context.count("Handled", 1, page.request);
          page.follow(select(page).css("a::attr(href)").getAll());
          return { url: page.url, heading: select(page).css("h1").text(), at: new Date() };
        },
      },
    }),
  };
  return crawlWith(urls, {
    handlers: {},
    plugins: [handling, browser({ auto: true, ...options }), ...plugins],
    ...http,
  });
}

const renders = (site, section) => site.hits.filter(({ path }) => path.startsWith(`/seen/${section}`)).length;

test("a site with scripts that needs no browser never looks for one", async () => {
  const site = await serve({ "*": `<h1>Whole</h1>${TEXT}<script src="/analytics.js"></script>`, "/bare": "<p>" });
  const urls = [...times(150, (n) => `${site.origin}/docs/${n}`), `${site.origin}/bare`];
  const { stats, warnings } = await crawl(urls, { executablePath: "no-such-browser" });
  expect([stats.items, stats.requests, warnings]).toEqual([151, 151, []]);
});

test("if rendering fails, a shell fails, and a few other pages warn and keep their plain result", async () => {
  const site = await serve({ "/shell": SEEN, "*": TEXT + SEEN });
  const urls = [`${site.origin}/shell`, ...times(10, (n) => `${site.origin}/docs/${n}`)];
  const { stats, warnings } = await crawl(urls, { executablePath: "no-such-browser" });
  expect(stats).toMatchObject({ items: 10, failures: { CRAWL_NO_BROWSER: 1 }, counts: { Handled: 10 } });
  expect(warnings.filter((warning) => warning.includes("is read without its scripts"))).toHaveLength(3);
});

test.each([
  ["/", "/"],
  ["/about/", "/*"],
  ["/docs/setup", "/docs/*"],
  ["/en-gb/blog/a?page=2", "/en-gb/blog/*?*"],
  ["/2026/05/a/b/c", "/*/*/*/*"],
])("the pattern of %s is %s", (path, pattern) => {
  expect(patternOf(`https://example.com${path}`)).toBe(pattern);
});

describeWith("chromium")("auto", () => {
  test("learns what needs the browser, fetches and counts each page once, and remembers", async () => {
    const fill = (markup) => `<script>root.innerHTML = '${markup}'</script>${SEEN}`;
    const pages = {
      app: `<div id="root"></div>${fill("<h1>Built</h1>")}`,
      // The heading is missing with scripts too.
      docs: TEXT + SEEN,
      list: `<h1>List</h1>${TEXT}<div id="root"></div>${fill('<a href="/found/1">1</a>')}`,
      moved: '<script>location = "/found/2"</script>',
    };
    const site = await serve({
      "*": ({ url }) => ({
        headers: { "set-cookie": "a=1; Path=/" },
        body: pages[url.split("/")[1]] ?? "<h1>Found</h1>",
      }),
    });
    const section = (name, count) => times(count, (n) => `${site.origin}/${name}/${n}`);
    const urls = [...section("docs", 12), ...section("app", 5), ...section("list", 1), ...section("moved", 1)];
    const dir = scratch("state");
    const { items, stats } = await crawl(urls, {}, { plugins: [store(dir)] });
    const host = new URL(site.origin).host;
    expect(items.filter(({ heading }) => heading === "Built")).toHaveLength(5);
    expect(pathsOf(items.filter(({ heading }) => heading === "Found"))).toEqual(["/found/1", "/found/2"]);
    expect(stats.counts).toMatchObject({
      Handled: 20,
      [`Needed the browser (${host}/app/*)`]: 5,
      [`Needed the browser (${host}/list/*)`]: 1,
      "Rendered only to compare": 3,
    });
    expect([renders(site, "docs"), stats.requests]).toEqual([3, site.hits.length]);
    expect(urls.filter((url) => site.hitsOn(new URL(url).pathname).length !== 1)).toEqual([]);
    expect(site.hitsOn("/seen/app/0")[0].headers.cookie).toBe("a=1");

    const again = await crawl(section("docs", 5), { executablePath: "no-such-browser" }, { plugins: [store(dir)] });
    expect([again.items.length, again.warnings]).toEqual([5, []]);
  });

  test("keeps checking, and tells of the pages that a section's change has cost", async () => {
    const site = await serve({
      "*": ({ url }) => `<h1></h1>${TEXT}<script src="/fill.js" data-is-on="${Number(url.slice(3)) >= 26}"></script>`,
      "/fill.js": {
        headers: { "content-type": "text/javascript" },
        body: 'if (document.currentScript.dataset.isOn === "true") document.querySelector("h1").append("Late")',
      },
    });
    const plugins = [{ name: "in-order", capacity: { concurrency: 1 } }];
    const { items, warnings } = await crawl(
      times(30, (n) => `${site.origin}/p/${n}`),
      {},
      { plugins },
    );
    expect(pathsOf(items.filter(({ heading }) => heading))).toEqual(["/p/27", "/p/28", "/p/29"]);
    expect(warnings).toEqual([
      expect.stringMatching(/p\/27 needs the browser, and 24 earlier pages like it \(\/p\/\*\)/),
    ]);
  });
});
