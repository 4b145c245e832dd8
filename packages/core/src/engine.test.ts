import { setTimeout as sleep } from "node:timers/promises";
import { http } from "@crawl/http";
import { crawlWith, parse, testEngine } from "../../../test/engine.ts";
import { html, pathsOf, serve, times, toArray } from "../../../test/support.ts";
import { createEngine, politeness } from "./index.ts";

const wide = (count) => serve({ "/": html("Home", ...times(count, (n) => `/${n}`)), "*": html("Page") });
const oneAtATime = politeness({ concurrency: 1 });

test("each page is fetched once, as its URL was first written", async () => {
  const site = await serve({ "/": html("", "/a?y=2&x=1#top", "/a?x=1&y=2", "/%7eb", "/~b?", "/"), "*": html("") });
  const { stats, completed } = await crawlWith(site.origin);
  expect(site.hits.map((hit) => hit.path).sort()).toEqual(["/", "/%7eb", "/a?y=2&x=1"]);
  expect([completed, stats.pages, stats.skipped.duplicate, stats.statuses]).toEqual([true, 3, 3, { 200: 3 }]);
});

test("method, body, session, key and dedupe tell requests apart", async () => {
  const site = await serve({ "*": html("") });
  const post = (body) => ({ method: "post", body });
  const variants = [
    {},
    {},
    post("a"),
    post("a"),
    post("b"),
    { session: "s" },
    { key: "k" },
    { dedupe: false },
    { dedupe: false },
  ];
  await crawlWith(variants.map((variant) => ({ url: site.origin, ...variant })));
  expect(site.hits).toHaveLength(7);
});

const cycle = { inner: {} };
cycle.inner.outer = cycle;
test.each([
  ["a cycle", cycle],
  ["a bigint", { id: 1n }],
  ["a bigint deep down", { a: { b: [1n] } }],
])("a link whose meta has %s fails its page, and says why", async (_, meta) => {
  const site = await serve({ "*": "" });
  const { failures } = await crawlWith(site.origin, { handlers: { parse: (page) => page.follow("/a", { meta }) } });
  expect(failures.map(({ error }) => error.message)).toEqual([expect.stringContaining("has a meta that is not JSON")]);
});

test("a link stays in its page's session, unless it names another", async () => {
  const site = await serve({ "*": "" });
  function visit(page) {
    if (page.request.depth === 0) page.follow(["/same", { url: "/other", session: "b" }]);
    return `${new URL(page.url).pathname} ${page.request.session}`;
  }
  const { items } = await crawlWith({ url: site.origin, session: "a" }, { handlers: { parse: visit } });
  expect(items.sort()).toEqual(["/ a", "/other b", "/same a"]);
});

test("higher priorities go first, and equal ones in order", async () => {
  const site = await serve({ "*": html("") });
  const starts = [0, 5, -1, 5, 1].map((priority, n) => ({ url: `${site.origin}/${n}`, priority }));
  await crawlWith(starts, { plugins: oneAtATime });
  expect(site.hits.map((hit) => hit.path)).toEqual(["/1", "/3", "/4", "/0", "/2"]);
});

test("a handler may return an item, an array, a generator or nothing", async () => {
  const site = await serve({ "*": html("") });
  const handlers = {
    one: () => "text",
    array: async () => [1, 2],
    *generator() {
      yield 3;
    },
    async *asyncGenerator() {
      yield 4;
    },
    nothing() {},
  };
  const starts = Object.keys(handlers).map((handler) => ({ url: `${site.origin}/${handler}`, handler }));
  expect((await crawlWith(starts, { handlers })).items.sort()).toEqual([1, 2, 3, 4, "text"]);
});

test("a handler that throws fails its page only, and loses that page's items", async () => {
  const site = await serve({ "/": html("", "/bad", "/good"), "/bad": html("", "/behind"), "*": html("") });
  function* flaky(page) {
    yield parse(page);
    if (page.url.endsWith("/bad")) throw new Error("no price");
  }
  const { items, failures, completed, warnings } = await crawlWith(site.origin, { handlers: { parse: flaky } });
  expect([completed, pathsOf(items)]).toEqual([true, ["/", "/behind", "/good"]]);
  expect(failures.map((failure) => failure.reason)).toEqual(['Handler "parse" failed: no price']);
  expect(warnings).toHaveLength(1);
});

test("every link that cannot be fetched is reported once", async () => {
  const site = await serve({ "*": html("", "mailto:a@b.test", "http://[x", "/again") });
  const { stats, skips } = await crawlWith(site.origin);
  expect(stats.skipped).toMatchObject({ scheme: 1, "invalid-url": 1 });
  expect(skips).toContainEqual({ url: "mailto:a@b.test", reason: "scheme", from: `${site.origin}/` });
});

test("an error status goes to the error handler, unless the request handles it", async () => {
  const site = await serve({ "/spare": html("") });
  function fallBack({ response, follow }) {
    follow("/spare");
    return { url: `${site.origin}/failed-${response.status}` };
  }
  const starts = [
    { url: `${site.origin}/a`, errorHandler: "fallBack" },
    { url: `${site.origin}/b`, handleStatuses: [404] },
  ];
  const { items, stats } = await crawlWith(starts, { errorHandlers: { fallBack } });
  expect([pathsOf(items), stats.failures]).toEqual([["/b", "/failed-404", "/spare"], { "HTTP 404": 1 }]);
});

test("a crawl in which every page failed is not completed, and publishes nothing", async () => {
  const calls = [];
  const exporter = { write() {}, publish: () => calls.push("publish"), close: () => calls.push("close") };
  const result = await crawlWith((await serve({})).origin, { plugins: { name: "out", exporter } });
  expect([result.completed, result.reason, calls]).toEqual([false, "no-pages", ["close"]]);
});

test("a stream fetches no further ahead than it is read, and leaving the loop stops the crawl", async () => {
  const site = await wide(1000);
  let [read, disposed] = [0, false];
  const { engine } = testEngine({ plugins: { name: "p", dispose: () => (disposed = true) } });
  for await (const _ of engine.stream(site.origin)) {
    if (++read < 5) continue;
    await sleep(500);
    expect(engine.stats.queued).toBeGreaterThan(800);
    break;
  }
  expect([disposed, site.hits.length < 200]).toEqual([true, true]);
});

test("a stream gives every item, and throws what the run throws", async () => {
  const site = await wide(100);
  expect(await toArray(testEngine().engine.stream(site.origin))).toHaveLength(101);
  await expect(toArray(createEngine().stream(site.origin))).rejects.toMatchObject({ code: "CRAWL_NO_TRANSPORT" });
});

test("a signal ends the run at once, even with a hung request and a hung handler", async () => {
  const controller = new AbortController();
  const site = await serve({ "/hang": () => void sleep(100).then(() => controller.abort()), "/": html("") });
  const { run } = testEngine({ handlers: { parse: () => new Promise(() => {}) } });
  const result = await run([site.origin, `${site.origin}/hang`], { signal: controller.signal });
  expect(result).toMatchObject({ paused: true, reason: "aborted", failures: [], stats: { queued: 2 } });
});

test("a pause finishes what is in flight", async () => {
  const site = await wide(100);
  const { engine, run } = testEngine({
    plugins: { name: "p", on: { item: () => engine.stats.items > 5 && engine.pause() } },
  });
  const { paused, items } = await run(site.origin);
  expect([paused, items.length, items.length < 100]).toEqual([true, site.hits.length, true]);
});

test("two engines share nothing, even with the same plugin objects", async () => {
  const site = await wide(20);
  const plugins = http();
  const results = await Promise.all(
    times(2, () => createEngine({ handlers: { parse } }).use(plugins).run(site.origin)),
  );
  expect(results.map(({ stats }) => stats.items)).toEqual([21, 21]);
});

test("mistakes in the set-up are clear errors, before any request", async () => {
  const site = await wide(1);
  const failsWith = (plugin) => expect(crawlWith(site.origin, { plugins: plugin })).rejects;
  await expect(createEngine({ handlers: { parse } }).run(site.origin)).rejects.toThrow(/transport.*http\(\)/);
  expect(() => createEngine().use(http()).use(http())).toThrow(/Duplicate plugin name/);
  expect(() => createEngine().use(http)).toThrow(/call it/);
  expect(() => createEngine().use({ name: "future", apiVersion: 2 })).toThrow(/"future" needs version 2/);
  await expect(crawlWith({ url: site.origin, handler: "prase" })).rejects.toThrow(/Unknown handler "prase".*parse/);
  await expect(crawlWith("example.test")).rejects.toThrow(/not an absolute/);
  await failsWith({ name: "a", needs: ["b"] }).toThrow(/"a" needs "b"/);
  await failsWith({ name: "a", setup: ({ route }) => void route({ handler: "x" }) }).toThrow(/Unknown handler "x"/);
  await failsWith({ name: "a", setup: () => Promise.reject(new Error("no key")) }).toThrow(
    'Plugin "a" failed in setup: no key',
  );
  expect(site.hits).toEqual([]);
});

test("an exporter's error stops the crawl, naming it", async () => {
  const site = await wide(2000);
  const exporter = { write: () => Promise.reject(new Error("table is locked")) };
  await expect(crawlWith(site.origin, { plugins: { name: "db", exporter } })).rejects.toThrow(
    /"db" failed in exporter.write: table/,
  );
  expect(site.hits.length).toBeLessThan(2000);
});
