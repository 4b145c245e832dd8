import { limits, politeness, scope } from "@crawl/core";
import { robots, skipNoindex } from "@crawl/robots/plugin";
import { store } from "@crawl/store";
import { crawlWith } from "../../../../test/engine.ts";
import { html, pathsOf, redirectTo, scratch, serve, times } from "../../../../test/support.ts";
import { canonical, guards, linkRules } from "../plugin.ts";

const naming = (href, ...links) => `<link rel="canonical" href="${href}">${html("", ...links)}`;
const ALL = [{ handler: "parse", follow: true }];

async function crawl(url, more = [], rules = ALL) {
  const own = [robots(), guards(), skipNoindex(), canonical({ only: true, rules }), linkRules({ rules })];
  const handlers = { parse: ({ url }) => ({ url }), other: ({ url }) => ({ url, other: true }) };
  const result = await crawlWith(url, { handlers, plugins: [scope(), ...own, ...more] });
  return { ...result, paths: pathsOf(result.items) };
}

const CASES = [
  ["that is sound", { "/a": naming("/b", "/c"), "/b": naming("/b#top"), "/c": "" }, ["/b", "/c"]],
  ["in a header", { "/a": { headers: { link: '</s>; rel=preload, </b>; rel="canonical"' } }, "/b": "" }, ["/b"]],
  ["under a base", { "/a": `<base href="/x/">${naming("b")}`, "/x/b": "" }, ["/x/b"]],
  ["that is missing", { "/a": naming("/b") }, ["/a"]],
  ["that is out of scope", { "/a": naming("http://127.0.0.2:1/") }, ["/a"]],
  ["that robots.txt forbids", { "/a": naming("/b"), "/b": "", "/robots.txt": "User-agent: *\nDisallow: /b" }, ["/a"]],
  [
    "that is noindex",
    { "/a": naming("/b"), "/b": `<meta name=robots content=noindex>${html("", "/c")}`, "/c": "" },
    ["/a", "/c"],
  ],
  ["on a nofollow page", { "/a": `<meta name=robots content=nofollow>${naming("/b")}`, "/b": "" }, ["/b"]],
  [
    "that is new each time",
    { "*": ({ url }) => (url.startsWith("/a") ? naming(`${url}x`) : { status: 404 }) },
    ["/axxxxx"],
  ],
  ["that redirects", { "/a": naming("/b"), "/b": redirectTo("/c"), "/c": "" }, ["/c"]],
  ["that redirects back", { "/a": naming("/b"), "/b": redirectTo("/a") }, ["/a"]],
  ["in a chain", { "/a": naming("/b"), "/b": naming("/c"), "/c": "" }, ["/c"]],
  ["in a chain that breaks", { "/a": naming("/b"), "/b": naming("/c") }, ["/b"]],
  ["in a cycle", { "/a": naming("/b"), "/b": naming("/c"), "/c": naming("/a") }, ["/a", "/b", "/c"]],
  ["that is itself without tracking", { "/a": redirectTo("/b?gclid=1"), "/b?gclid=1": naming("/b"), "/b": "" }, ["/b"]],
  [
    "that adds the tracking again",
    { "/a": redirectTo("/b?gclid=1"), "/b?gclid=1": naming("/b"), "/b": redirectTo("/b?gclid=1") },
    ["/b?gclid=1"],
  ],
];

test.each(CASES)("a canonical %s", async (_, routes, paths) => {
  const site = await serve({ "/": html("", "/a"), ...routes });
  const result = await crawl(site.origin, [limits({ maxDepth: 2 })]);
  expect(result.paths).toEqual(["/", ...paths]);
});

test("a crawl that stops after every page gives the same items", async () => {
  const routes = {
    "/": html("", "/a", "/x", "/y"),
    "/a": naming("/b"),
    "/b": naming("/a"),
    "/x": naming("/z"),
    "/y": naming("/no"),
    "/z": "",
  };
  const site = await serve(routes);
  const dir = scratch();
  const paths = [];
  for (let maxPages = 1; maxPages < 20; maxPages++) {
    const run = await crawl(site.origin, [store(dir), limits({ maxPages }), politeness({ concurrency: 1 })]);
    paths.push(...run.paths);
    if (run.completed) break;
  }
  expect(paths.sort()).toEqual(["/", "/a", "/b", "/y", "/z"]);
}, 30_000);

test("the page that is named goes through the rules, and is no deeper than the one that names it", async () => {
  const site = await serve({ "/": naming("/b"), "/b": "" });
  const { items } = await crawl(site.origin, [limits({ maxDepth: 0 })], [{ match: /b$/, handler: "other" }]);
  expect(items).toEqual([{ url: `${site.origin}/b`, other: true }]);
});

test("a site that points every page at its home page is warned of, unlike its home page's copies", async () => {
  const pointing = await serve({ "*": naming("/", ...times(3, (n) => `/p${n}`)) });
  expect(await crawl(pointing.origin)).toMatchObject({
    paths: ["/"],
    warnings: [expect.stringMatching(/3 of 3 .*home page/)],
  });
  const copies = await serve({ "*": naming("/", "/index.html", "/?a", "/?b") });
  expect(await crawl(copies.origin)).toMatchObject({ paths: ["/"], warnings: [] });
});
