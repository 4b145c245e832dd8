import { limits } from "@crawl/core";
import { exportTo } from "@crawl/exporters";
import { store } from "@crawl/store";
import { crawlWith, parse } from "../../../../test/engine.ts";
import { html, pathsOf, readLines, scratch, serve, times } from "../../../../test/support.ts";

const threePages = () => serve({ "/": html("Home", "/a", "/b"), "*": "" });

test("the state is kept until afterCrawl has succeeded", async () => {
  const [site, out] = [await threePages(), scratch("out.jsonl")];
  const run = (afterCrawl) =>
    crawlWith(site.origin, { plugins: [store(`${out}.state`), exportTo(out), { name: "side", afterCrawl }] });
  await expect(run(() => Promise.reject(new Error("disk full")))).rejects.toThrow("afterCrawl: disk full");
  const seen = [];
  await run(({ completed, stats }) => seen.push(completed, stats.pages, readLines(out).length));
  expect([seen, site.hits.length]).toEqual([[true, 3, 3], 3]);
});

test("concluding items are given at a limit, and afresh when the crawl goes on", async () => {
  const [site, out] = [await threePages(), scratch("out.jsonl")];
  const total = { name: "total", conclude: ({ stats }) => [{ total: stats.pages }] };
  const run = (maxPages) =>
    crawlWith(site.origin, { plugins: [store(`${out}.state`), exportTo(out), total, limits({ maxPages })] });
  const totals = () => readLines(out).flatMap((item) => item.total ?? []);
  expect([(await run(2)).atLimit, totals()]).toEqual([true, [2]]);
  expect([(await run(9)).stats.items, totals()]).toEqual([4, [3]]);
});

test("a plugin's failure publishes nothing, and the crawl can go on", async () => {
  const [site, out] = [await threePages(), scratch("out.jsonl")];
  const published = [];
  const watcher = { name: "watcher", exporter: { write() {}, publish: ({ reason }) => published.push(reason) } };
  const run = (...more) =>
    crawlWith(site.origin, { plugins: [store(`${out}.state`), exportTo(out), watcher, ...more] });
  const breaker = { name: "breaker", on: { page: (_, { stop }) => stop("broken", { failure: "It broke." }) } };
  expect(await run(breaker)).toMatchObject({ completed: false, paused: false, reason: "broken", failure: "It broke." });
  await run();
  expect([published, pathsOf(readLines(out))]).toEqual([["completed"], ["/", "/a", "/b"]]);
});

test.each([
  [{}, "no-pages"],
  [{ chosen: true }, "completed"],
  [{ chosen: true, limit: "max-cost" }, "max-cost"],
])("a skip that means %p ends an empty crawl as %s", async (meaning, reason) => {
  const plugin = { name: "mine", skipReasons: { costly: meaning }, admit: () => ({ skip: "costly" }) };
  const result = await crawlWith((await threePages()).origin, { plugins: [plugin] });
  expect([result.reason, result.skips]).toEqual([reason, [expect.objectContaining(meaning)]]);
});

test.each([
  ["filtered", "completed"],
  ["no-rule", "completed"],
])("a plugin for version 0.1 that skips all as %s still ends as %s", async (skip, reason) => {
  const plugin = { name: "mine", admit: () => ({ skip }) };
  expect((await crawlWith((await threePages()).origin, { plugins: [plugin] })).reason).toBe(reason);
});

test("a plugin's counts cover earlier runs, and leave out requests that were put back", async () => {
  const [site, state] = [await threePages(), scratch()];
  const counter = {
    name: "counter",
    stage: "guard",
    async fetch(request, next, { count }) {
      count("Things seen", 2, request);
      return request.retried ? next(request) : { requeue: { ...request, retried: 1 } };
    },
  };
  const run = (maxPages) => crawlWith(site.origin, { plugins: [store(state), counter, limits({ maxPages })] });
  expect((await run(1)).stats.counts).toEqual({ "Things seen": 2 });
  expect((await run(9)).stats.counts).toEqual({ "Things seen": 6 });
});

test.each([true, false])("an EPIPE pauses, and is a failure unless quietClose is %p", async (quietClose) => {
  const write = () => Promise.reject(Object.assign(new Error("write EPIPE"), { code: "EPIPE" }));
  const plugins = [{ name: "database", exporter: { write, quietClose } }];
  const { reason, paused, failure, warnings } = await crawlWith((await threePages()).origin, { plugins });
  const said = quietClose ? [] : [expect.stringContaining('"database"')];
  expect([reason, paused, failure, warnings]).toEqual(["closed", true, said[0], said]);
});

test("a handler's stack is shown once, and its errors are counted by line", async () => {
  const site = await serve({ "*": "" });
  const broken = (page) => page.missing.field;
  const urls = times(3, (n) => `${site.origin}/${n}`);
  const { warnings, stats, failure } = await crawlWith(urls, { handlers: { parse: broken } });
  expect(warnings.map((line) => /finish\.test\.ts:\d+:\d+/.test(line))).toEqual([true, false, false]);
  expect(Object.entries(stats.counts)).toEqual([
    [expect.stringMatching(/^Handler errors at finish\.test\.ts:\d+$/), 3],
  ]);
  expect(failure).toMatch(/handler threw/);
});

test("a link that is followed too late is warned of", async () => {
  let follow = (_href) => {};
  const late = { name: "late", idle: () => follow("/late") };
  const keep = (page) => {
    follow = page.follow;
    return parse(page);
  };
  const { warnings } = await crawlWith((await serve({ "/": "" })).origin, {
    handlers: { parse: keep },
    plugins: [late],
  });
  expect(warnings).toEqual([expect.stringContaining("/late is not fetched")]);
});
