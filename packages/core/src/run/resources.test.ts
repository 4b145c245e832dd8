import { text } from "node:stream/consumers";
import { limits, politeness, scope } from "@crawl/core";
import { robots } from "@crawl/robots/plugin";
import { crawlWith, parse } from "../../../../test/engine.ts";
import { html, pathsOf, redirectTo, serve, times } from "../../../../test/support.ts";

const withResources = (urlsOf) => ({
  parse(page) {
    page.follow(urlsOf(page), { resource: true, handler: "resource" });
    return parse(page);
  },
  resource() {},
});

test("a resource may leave the scope, obeys robots.txt, is no page, and fails as a URL does", async () => {
  const other = await serve({ "/robots.txt": "User-agent: *\nDisallow: /private", "/image": "" }, "127.0.0.2");
  const site = await serve({ "/": "" });
  const handlers = withResources(() => ["/image", "/private", "/gone"].map((path) => other.origin + path));
  const { stats, failures } = await crawlWith(site.origin, {
    handlers,
    plugins: [scope(), robots(), limits({ maxDepth: 0 })],
  });
  expect(other.hits.map(({ path }) => path).sort()).toEqual(["/gone", "/image", "/robots.txt"]);
  expect(stats).toMatchObject({ pages: 1, failed: 1, skipped: { robots: 1 } });
  expect(failures).toMatchObject([{ counted: true, permanent: true }]);
});

test.each(["maxPages", "maxItems"])("the resources of the pages within %s are all fetched", async (limit) => {
  let tries = 0;
  const site = await serve({
    "/": html("Home", ...times(9, (n) => `/${n}`)),
    "/0.0.png": () => (tries++ === 0 ? { status: 500 } : ""),
    "*": "",
  });
  const handlers = withResources(({ url }) => times(3, (n) => `${url}.${n}.png`));
  const plugins = [limits({ [limit]: 2 }), politeness({ perHost: 1 })];
  const { items, atLimit } = await crawlWith(site.origin, { handlers, plugins });
  const images = new Set(site.hits.map(({ path }) => path).filter((path) => /^\/0?\.\d\.png/.test(path)));
  expect([pathsOf(items), images.size, tries, atLimit]).toEqual([["/", "/0"], 6, 2, true]);
});

test("sameAs de-duplicates, until a redirect, and the server gets the URL as it was written", async () => {
  const site = await serve({ "/": html("Home", "/a?s=1", "/a?s=2", "/r?s=3"), "/r?s=3": redirectTo("/"), "*": "" });
  const admit = (request) =>
    request.url.includes("?") ? { ...request, sameAs: request.url.split("?")[0] } : undefined;
  const { items } = await crawlWith(site.origin, { plugins: [{ name: "same", admit }] });
  expect(pathsOf(items)).toEqual(["/", "/a?s=1"]);
});

test("admit hooks alone see a fragment", async () => {
  const site = await serve({ "/": "" });
  const seen = [];
  const note = ({ fragment }) => void seen.push(fragment);
  await crawlWith(`${site.origin}/#/route`, {
    plugins: [{ name: "spy", admit: note, extract: (page) => note(page.request) }],
  });
  expect(seen).toEqual(["/route", undefined]);
});

test.each([
  [{ json: { page: 1 } }, 'POST / application/json {"page":1}'],
  [{ json: null, method: "put", headers: { "Content-Type": "text/json" } }, "PUT / text/json null"],
  [{ form: { q: "é ", n: [1, 2], no: null } }, "POST / application/x-www-form-urlencoded q=%C3%A9+&n=1&n=2"],
  [{ form: new URLSearchParams("q=$1"), method: "GET" }, "GET /?q=%241 undefined "],
])("%p is sent as %s", async (options, sent) => {
  const site = await serve({ "*": async (r) => `${r.method} ${r.url} ${r.headers["content-type"]} ${await text(r)}` });
  const handlers = { parse: ({ body }) => Buffer.from(body).toString() };
  expect((await crawlWith({ url: `${site.origin}/`, ...options }, { handlers })).items).toEqual([sent]);
});
