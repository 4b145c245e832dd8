import { readFileSync, writeFileSync } from "node:fs";
import { limits, politeness } from "@crawl/core";
import { exportTo } from "@crawl/exporters";
import { redis } from "@crawl/redis";
import { robots } from "@crawl/robots/plugin";
import { sitemap } from "@crawl/sitemap/plugin";
import { store } from "@crawl/store";
import { testEngine } from "../../../../test/engine.ts";
import { describeWith } from "../../../../test/programs.ts";
import { startRedis } from "../../../../test/redis-server.ts";
import { html, pathsOf, readLines, redirectTo, scratch, serve, sitemapOf, times } from "../../../../test/support.ts";

const crawlWith = (urls, options) => testEngine({ maxOutageMs: 60_000, ...options }).run(urls);

const PAGES = times(60, (n) => `/${n}`);
const ALL = ["/", ...PAGES].sort();
const FAULTS = {
  502: () => ({ status: 502 }),
  500: () => ({ status: 500 }),
  429: () => ({ status: 429 }),
  "a status that is not retried": () => ({ status: 521 }),
  "a reset": (response) => void response.socket.resetAndDestroy(),
  silence: () => {},
};

/** After `after` requests, the next `lasting` get the fault. `site.left` can be changed to end or prolong that. */
async function flaky({
  after = 20,
  lasting = Infinity,
  fault = FAULTS[502],
  pages = { "/": html("", ...PAGES) },
} = {}) {
  const site = await serve({
    "*": ({ url }, response) => (site.hits.length > after && site.left-- > 0 ? fault(response) : (pages[url] ?? "")),
  });
  return Object.assign(site, { left: lasting });
}

test.each(Object.keys(FAULTS))("an outage with %s costs no page, even with no retries", async (name) => {
  const [site, waits] = [await flaky({ lasting: name === "a reset" ? 18 : 10, fault: FAULTS[name] }), []];
  const plugins = [{ name: "progress", on: { wait: (wait) => waits.push(wait) } }];
  const { items, completed } = await crawlWith(site.origin, { retries: 0, timeoutMs: 400, plugins });
  expect([completed, pathsOf(items)]).toEqual([true, ALL]);
  const { host } = new URL(site.origin);
  expect([waits[0], waits.at(-1)]).toEqual([{ host, reason: expect.stringContaining("down") }, { host }]);
});

test("a host that is down is probed with back-off, and the user is told once", async () => {
  const site = await flaky({ lasting: 9 });
  const { warnings, stats } = await crawlWith(site.origin, { retryDelayMs: 50, plugins: politeness({ perHost: 1 }) });
  expect(site.hits[29].at - site.hits[28].at).toBeGreaterThan(300);
  expect([stats.pages, stats.retries, warnings]).toEqual([
    61,
    3,
    [expect.stringMatching(/stopped answering \(HTTP 502/)],
  ]);
});

test("a chain of pages, with only one URL queued at a time, outlasts an outage", async () => {
  const pages = Object.fromEntries(times(9, (n) => [`/${n}`, html("", `/${n + 1}`)]));
  const site = await flaky({ after: 4, lasting: 6, pages });
  expect((await crawlWith(`${site.origin}/0`)).items).toHaveLength(10);
});

test("a sitemap is read after an outage, and a probe is not answered from the cache", async () => {
  const site = await flaky({ after: 1, lasting: 6, pages: { "/map.xml": sitemapOf(...PAGES) } });
  const plugins = [robots(), sitemap({ urls: [`${site.origin}/map.xml`] })];
  expect((await crawlWith([], { plugins, cacheDir: scratch() })).items).toHaveLength(60);
});

test("a probe waits for Retry-After", async () => {
  const site = await flaky({ lasting: 2, fault: () => ({ status: 429, headers: { "retry-after": "1" } }) });
  const { items } = await crawlWith(site.origin, { retries: 0, plugins: politeness({ perHost: 1 }) });
  const gaps = [21, 22].map((n) => site.hits[n].at - site.hits[n - 1].at > 990);
  expect([items.length, gaps]).toEqual([61, [true, true]]);
});

test("broken pages on a working site get their tries and no more, and their error handler gets the response", async () => {
  const broken = PAGES.slice(10, 50);
  const site = await serve({
    "*": ({ url }) => (broken.includes(url) ? { status: 503, body: "Oops" } : html("", ...PAGES)),
  });
  const { items, failures } = await crawlWith(site.origin, { maxOutageMs: 0 });
  expect([items.length, pathsOf(failures), String(failures[0].response.body)]).toEqual([21, broken, "Oops"]);
  expect(broken.map((path) => site.hitsOn(path).length)).toEqual(times(40, () => 3));
  expect(site.hits.length).toBeLessThan(21 + 120 + 30);
});

test("an outage ends though the URL that used to work stays broken", async () => {
  const site = await flaky({ lasting: 6 });
  site.routes["/18"] = () => (site.hitsOn("/18").length > 1 ? { status: 500 } : "");
  const { items } = await crawlWith(site.origin, { maxOutageMs: 5000, plugins: politeness({ perHost: 1 }) });
  expect([items.length, site.hitsOn("/18").length > 1]).toEqual([61, true]);
});

test("a page that brings its server down each time fails in the end, and alone", async () => {
  const site = await flaky({ after: 0, lasting: 0 });
  site.routes["/30"] = () => Object.assign(site, { left: 3 }) && { status: 502 };
  const { items, failures } = await crawlWith(site.origin, { retries: 0, plugins: politeness({ perHost: 1 }) });
  expect([items.length, pathsOf(failures)]).toEqual([60, ["/30"]]);
});

test("a page that brings its server down does not keep it down as the probe", async () => {
  const site = await flaky({ after: 0, lasting: 0, pages: { "/": html("", "/fatal") } });
  site.routes["/fatal"] = () => Object.assign(site, { left: 2 }) && { status: 502 };
  const { completed, failures } = await crawlWith(site.origin, { retries: 0, maxOutageMs: 5000 });
  expect([completed, pathsOf(failures)]).toEqual([true, ["/fatal"]]);
});

test("a host that answers 501 to everything is not down", async () => {
  const site = await flaky({ fault: () => ({ status: 501 }) });
  const { completed, stats } = await crawlWith(site.origin, { maxOutageMs: 200 });
  expect([completed, stats.failed, site.hits.length]).toEqual([true, 41, 61]);
});

test("a POST is sent no more often than its retries allow, and a handled status reaches its handler", async () => {
  const site = await flaky({ after: 1, lasting: 3 });
  const targets = [{ url: "/order", method: "POST" }, ...times(2, (n) => ({ url: `/${n}`, handleStatuses: [502] }))];
  const parse = (page) => page.follow(targets) ?? { status: page.status };
  const { items } = await crawlWith(site.origin, { retries: 0, handlers: { parse } });
  expect([items.map(({ status }) => status), site.hits.length]).toEqual([[200, 502, 502], 4]);
});

describe("past maxOutageMs", () => {
  test.each([2, 0])(
    "the only start host stops the run, which resumes whenever it is back (%d retries)",
    async (retries) => {
      const [site, out, state] = [await flaky(), scratch("out.jsonl"), scratch("state")];
      const front = await serve({ "/": redirectTo(site.origin) });
      const run = (more) =>
        crawlWith(front.origin, {
          retries,
          maxOutageMs: 300,
          plugins: [robots({ retries }), store(state), exportTo(out)],
          ...more,
        });
      writeFileSync(out, "yesterday");
      const stopped = {
        reason: "host-down",
        failure: expect.stringContaining(new URL(site.origin).host),
        stats: { failed: 0 },
      };
      expect([await run(), await run()]).toMatchObject([stopped, stopped]);
      expect(readFileSync(out, "utf8")).toBe("yesterday");
      site.left = retries && 4;
      expect([(await run({ maxOutageMs: 20_000 })).completed, pathsOf(readLines(out))]).toEqual([true, ALL]);
    },
  );

  test("a crawl that was paused while all was well loses nothing when it resumes in an outage", async () => {
    const [site, state] = [await flaky(), scratch("state")];
    const run = (...more) => crawlWith(site.origin, { maxOutageMs: 200, plugins: [robots(), store(state), ...more] });
    await run(limits({ maxPages: 19 }));
    expect(await run()).toMatchObject({ reason: "host-down", stats: { pages: 19, failed: 0 } });
  });

  test("one of several hosts has its URLs failed at once, and is named", async () => {
    const [site, other] = [await flaky(), await flaky({ lasting: 0 })];
    const { completed, stats } = await crawlWith([site.origin, other.origin], { maxOutageMs: 200 });
    expect([completed, stats.pages, stats.failures, site.hits.length < 45]).toEqual([
      true,
      81,
      { CRAWL_HOST_DOWN: 41 },
      true,
    ]);
    expect(stats.counts).toEqual({ [`Failed as ${new URL(site.origin).host} was down`]: 41 });
  });

  test("a host that never answered is not waited for, and is not asked for every URL either", async () => {
    const [site, other] = [await flaky({ after: 0, fault: FAULTS.silence }), await serve({ "/": "" })];
    const urls = [other.origin, ...PAGES.map((path) => site.origin + path)];
    const { stats } = await crawlWith(urls, { maxOutageMs: 200, timeoutMs: 300 });
    expect([stats.failed, site.hits.length < 40]).toEqual([60, true]);
  });
});

describeWith("redis-server")("with Redis", () => {
  test("all workers stop in a long outage, and outlast a short one", async () => {
    const [site, { url }] = [await flaky(), await startRedis()];
    const plugins = () => [redis({ url, job: "a" }), robots(), politeness({ concurrency: 2 })];
    const workers = (maxOutageMs) =>
      Promise.all(times(3, () => crawlWith(site.origin, { maxOutageMs, plugins: plugins() })));
    const first = await workers(500);
    expect(first.map(({ reason, stats }) => [reason, stats.failed])).toEqual(times(3, () => ["host-down", 0]));
    site.left = 10;
    const second = await workers(60_000);
    expect(pathsOf([...first, ...second].flatMap(({ items }) => items))).toEqual(ALL);
  });
});
