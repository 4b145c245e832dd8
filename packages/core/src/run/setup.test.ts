import { setTimeout as sleep } from "node:timers/promises";
import { createEngine, limits } from "@crawl/core";
import { http } from "@crawl/http";
import { crawlWith, parse, testEngine } from "../../../../test/engine.ts";
import { html, pathsOf, recordingLogger, serve } from "../../../../test/support.ts";

test("every kind of hook has its plugin as this", async () => {
  class Tally {
    name = "tally";
    #calls = new Set();
    calls = () => [...this.#calls].sort();
    on = {
      page() {
        this.#calls.add("on");
      },
    };
    admit() {
      this.#calls.add("admit");
    }
    fetch(request, next) {
      this.#calls.add("fetch");
      return next(request);
    }
    item() {
      this.#calls.add("item");
    }
    pace() {
      this.#calls.add("pace");
    }
    setup() {
      return new (class {
        #calls;
        constructor(calls) {
          this.#calls = calls;
        }
        extract() {
          this.#calls.add("returned extract");
        }
      })(this.#calls);
    }
  }
  const [site, tally] = [await serve({ "/": "" }), new Tally()];
  const { warnings } = await crawlWith(site.origin, { plugins: [tally] });
  expect([tally.calls(), warnings]).toEqual([["admit", "fetch", "item", "on", "pace", "returned extract"], []]);
});

test("setup can fetch, even ahead of the transport, and each plugin is set up once", async () => {
  const site = await serve({ "/enter": { headers: { "set-cookie": "pass=1" } }, "/": "" });
  const log = [];
  const logged = (name, work) => ({
    name,
    setup: async (context) => void log.push(`set up ${name} ${(await work?.(context)) ?? ""}`.trim()),
    dispose: () => log.push(`dispose ${name}`),
  });
  const enter = async ({ fetch }) =>
    (await Promise.all([1, 2].map(() => fetch({ url: `${site.origin}/enter` }))))[1].status;
  await createEngine({ handlers: { parse } }).use(logged("a", enter)).use(http()).use(logged("b")).run(site.origin);
  expect(log).toEqual(["set up b", "set up a 200", "dispose b", "dispose a"]);
  expect(site.hitsOn("/")[0].headers.cookie).toBe("pass=1");
});

test.each([
  [{ itme() {} }, '"item"'],
  [{ items() {} }, '"item"'],
  [{ Dispose() {} }, '"dispose"'],
  [{ exporters: { write() {} } }, '"exporter"'],
  [{ onPage() {} }, '"on: { page }"'],
  [{ on: { failed() {} } }, '"fail"'],
  [{ setup: () => ({ extact() {} }) }, '"extract"'],
])("a near miss is warned of: %p", async (hooks, meant) => {
  const site = await serve({ "/": "" });
  const { warnings } = await crawlWith(site.origin, { plugins: [{ name: "mine", ...hooks }] });
  expect(warnings).toEqual([expect.stringMatching(new RegExp(`^Plugin "mine" .* Did you mean ${meant}\\?$`))]);
});

test("a plugin's own fields, helpers and events are no near misses", async () => {
  const site = await serve({ "/": "" });
  const plugin = { name: "mine", items: [], fetched: 0, format() {}, on: { "price-drop"() {} } };
  expect((await crawlWith(site.origin, { plugins: [plugin] })).warnings).toEqual([]);
});

test("no request starts before beforeCrawl is done, and its error fails the run", async () => {
  const site = await serve({ "*": "" });
  async function beforeCrawl({ add, fetch }) {
    await add([`${site.origin}/added`]);
    await sleep(50);
    await fetch({ url: `${site.origin}/first` });
  }
  await crawlWith(site.origin, { plugins: [{ name: "door", beforeCrawl }] });
  expect(site.hits.map(({ path }) => path)).toEqual(["/first", "/added", "/"]);
  const refuse = { name: "door", beforeCrawl: () => Promise.reject(new Error("shut")) };
  await expect(crawlWith(site.origin, { plugins: [refuse] })).rejects.toThrow('"door" failed in beforeCrawl: shut');
  expect(site.hits).toHaveLength(3);
});

test.each(["phase:1", "www.first", "127.0.0.9:80"])(
  "after waits for %s, listed later and under a depth limit",
  async (name) => {
    const order = [];
    const site = await serve({
      "*": async ({ url }) => sleep(url === "/first" ? 80 : 0).then(() => String(order.push(url))),
    });
    const seeds = [
      { url: `${site.origin}/second`, after: [name] },
      { url: `${site.origin}/first`, precedes: name },
      { url: `${site.origin}/other`, after: ["phase:2"] },
    ];
    await crawlWith(seeds, { plugins: [limits({ maxDepth: 3 })] });
    expect(order).toEqual(["/other", "/first", "/second"]);
  },
);

test("only start URLs and what setup adds are seeds, and their passwords go nowhere else", async () => {
  const site = await serve({ "/": html("Home", "/a"), "*": "" });
  const seeds = [];
  const late = [{ url: `${site.origin}/late`, seed: true }];
  const plugin = {
    name: "adder",
    setup: ({ add }) => add([`${site.origin}/early`]),
    idle: ({ add }) => add(late.splice(0)),
    on: { seed: (seed) => seeds.push(seed) },
  };
  const { items } = await crawlWith(site.origin.replace("//", "//me:p%40ss@"), { plugins: [plugin] });
  expect(seeds).toEqual([
    { url: `${site.origin}/`, credentials: { username: "me", password: "p@ss" } },
    { url: `${site.origin}/early` },
  ]);
  expect([pathsOf(items), JSON.stringify(items).includes("me:")]).toEqual([["/", "/a", "/early", "/late"], false]);
  await expect(testEngine().run("htp://me:secret@host/")).rejects.toThrow('"htp://host/"');
});

test("a logger gets fields, through its child if it has one", async () => {
  const site = await serve({});
  const calls = [];
  const warn = (...call) => calls.push(call);
  const plugin = { name: "mine", setup: ({ logger }) => logger.warn("careful") };
  for (const more of [{ warn }, { child: (fields) => ({ warn: (message) => warn(message, fields) }) }]) {
    const logger = { ...recordingLogger(), ...more };
    await createEngine({ handlers: { parse }, logger }).use(http()).use(plugin).run(site.origin);
    expect(calls.splice(0).map(([, fields]) => fields)).toEqual([
      { plugin: "mine" },
      { url: `${site.origin}/`, status: 404 },
    ]);
  }
});
