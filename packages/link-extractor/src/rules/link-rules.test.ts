import { createEngine } from "@crawl/core";
import { html, recordingLogger, serve } from "../../../../test/support.ts";
import { LinkExtractor } from "../index.ts";
import { linkRules, pageLinks } from "../plugin.ts";

const transport = {
  name: "transport",
  stage: "transport",
  async fetch({ url }) {
    const response = await fetch(url);
    const body = new Uint8Array(await response.arrayBuffer());
    return { url, status: response.status, headers: Object.fromEntries(response.headers), body };
  },
};

async function crawl(routes, rules, plugins = []) {
  const site = await serve({ "*": html("leaf"), ...routes });
  const path = (url) => url.slice(site.origin.length);
  const seen = { handled: [], skipped: [], failed: [], links: [] };
  const handler = (name) => (page) => {
    seen.handled.push(`${name} ${path(page.url)}`);
    seen.links.push(page.request.meta.link);
  };
  const observer = {
    name: "observer",
    errorHandlers: { broken: ({ url }) => void seen.failed.push(path(url)) },
    on: { skip: ({ url, reason }) => seen.skipped.push(`${reason} ${path(url)}`) },
  };
  await createEngine({ handlers: { parse() {}, a: handler("a"), b: handler("b") }, logger: recordingLogger() })
    .use([transport, observer, ...plugins, linkRules({ rules })])
    .run([site.origin]);
  return { ...seen, handled: seen.handled.sort(), skipped: seen.skipped.sort() };
}

test("the first rule wins, fragments count once, and every other link is accounted for", async () => {
  const { handled, skipped } = await crawl({ "/": html("", "/p/1#x", "/p/1#y", "/q", "/other", "/p/f.pdf") }, [
    { match: /\/p\/\d$/, handler: "a" },
    { match: ["/p/", "/q"], handler: "b" },
  ]);
  expect(handled).toEqual(["a /p/1", "b /q"]);
  expect(skipped).toEqual(["extension /p/f.pdf", "no-rule /other"]);
});

test.each([
  [undefined, ["a /p/1"]],
  [true, ["a /p/1", "a /p/2"]],
])("with follow %s, a rule with a handler gives %j", async (follow, expected) => {
  const routes = { "/": html("", "/list"), "/list": html("", "/p/1"), "/p/1": html("", "/p/2") };
  const { handled } = await crawl(routes, [{ match: "/list" }, { match: "/p/", handler: "a", follow }]);
  expect(handled).toEqual(expected);
});

test("extractors in a match find their own links", async () => {
  const body = '<nav><a href="/nav">n</a></nav><a href="/x">x</a><a href="/y">y</a><img src="/i.png">';
  const images = new LinkExtractor({ tags: "img", attrs: "src", denyExtensions: [] });
  const foreign = { extract: (page) => images.extract(page), matches: () => true };
  const { handled, skipped } = await crawl({ "/": body }, [
    { match: new LinkExtractor({ restrictCss: "nav" }), handler: "a" },
    { match: [foreign, /\/x/], handler: "b" },
  ]);
  expect([handled, skipped]).toEqual([["a /nav", "b /i.png", "b /x"], ["no-rule /y"]]);
});

test("what processLinks and processRequest drop is reported", async () => {
  const { handled, skipped } = await crawl({ "/": html("", "/1", "/2", "/3", "/4") }, [
    {
      handler: "a",
      processLinks: (links) => links.filter(({ text }) => text < "/3"),
      processRequest: (request) => (request.url.endsWith("/2") ? undefined : request),
    },
    { match: /\/[23]$/, handler: "b" },
  ]);
  expect(handled).toEqual(["a /1", "b /3"]);
  expect(skipped).toEqual(["filtered /2", "filtered /4"]);
});

test("a page knows its link, and a failure reaches the rule's error handler", async () => {
  const routes = { "/": '<a href="/1" rel=nofollow>One</a><a href="/gone">x</a>', "/gone": { status: 404 } };
  const { links, failed } = await crawl(routes, [{ handler: "a", errorHandler: "broken" }]);
  expect([links, failed]).toEqual([[{ text: "One", nofollow: true }], ["/gone"]]);
});

test("only HTML is searched for links", async () => {
  const routes = { "/": { headers: { "content-type": "text/plain" }, body: html("", "/1") } };
  expect((await crawl(routes, [{ handler: "a" }])).handled).toEqual([]);
});

test("links that were found elsewhere take the place of the page's own", async () => {
  const extract = (page) => {
    page.foundLinks = { followable: [{ url: new URL("/found", page.url).href, text: "", nofollow: false }], files: [] };
  };
  const { handled } = await crawl({ "/": html("", "/own") }, [{ handler: "a" }], [{ name: "finder", extract }]);
  expect(handled).toEqual(["a /found"]);
});

test("an app's routes reach the admit hooks, and are one page unless a hook keeps them", async () => {
  const routes = { "/": html("", "/app#/a", "/app#!b", "/app#top") };
  const fragments = [];
  const watcher = { name: "watcher", admit: ({ fragment, seed }) => void (seed || fragments.push(fragment)) };
  const { handled } = await crawl(routes, [{ match: /app$/, handler: "a" }], [watcher]);
  expect([fragments, handled]).toEqual([["/a", "!b", undefined], ["a /app"]]);
});

test.each([
  [false, []],
  [true, ["a /app"]],
])("a rule matches a route only if it renders (%s)", async (render, handled) => {
  const result = await crawl({ "/": html("", "/app#/p/1") }, [{ match: "/p/", handler: "a", render }]);
  expect(result.handled).toEqual(handled);
});

test("pageLinks takes frames and the next page only if asked", () => {
  const body = `<link rel="prefetch NEXT" href="/2"><link rel="stylesheet" href="/s"><a href="/a" src="/no">a</a>
    <iframe src="/i" href="/no"></iframe><iframe src="about:blank"></iframe><iframe src="/f.pdf"></iframe><frame src="/f">`;
  const paths = (options) => pageLinks({ url: "http://s/", body }, options).followable.map(({ url }) => url.slice(8));
  expect([paths(), paths({ frames: true }), paths({ next: true })]).toEqual([["/a"], ["/a", "/i", "/f"], ["/2", "/a"]]);
});
