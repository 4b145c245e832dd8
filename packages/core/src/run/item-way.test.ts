import { crawlWith } from "../../../../test/engine.ts";
import { html, pathsOf, serve } from "../../../../test/support.ts";

const site = () => serve({ "/": html("", "/a", "/b"), "*": "" });

test("`transform` keeps, replaces, splits or drops an item, before `extract` and `item` see it", async () => {
  const seen = [];
  const plugins = [
    { name: "late", extract: (_, { items }) => void seen.push(...items), item: (item) => ({ ...item, last: true }) },
    {
      name: "split",
      transform: (item, { url }) => (url.endsWith("a") ? [item, item] : url.endsWith("b") ? null : undefined),
    },
    { name: "mark", transform: async (item) => ({ ...item, marked: true }) },
  ];
  const { items, stats } = await crawlWith((await site()).origin, { plugins });
  expect([pathsOf(items), stats.dropped]).toEqual([["/", "/a", "/a"], 1]);
  expect([seen.every(({ marked, last }) => marked && !last), items.every(({ last }) => last)]).toEqual([true, true]);
});

test("a `transform` that throws fails its page alone, whose links are still followed", async () => {
  const transform = (_, { url }) => (url.endsWith("/") ? Promise.reject(new Error("No")) : undefined);
  const { items, failures } = await crawlWith((await site()).origin, { plugins: { name: "strict", transform } });
  expect([pathsOf(items), failures.map(({ reason }) => reason)]).toEqual([
    ["/a", "/b"],
    [expect.stringMatching(/strict.*No/)],
  ]);
});

test.each([
  [{}, { reason: "completed", completed: true }, ["publish"], 3],
  [{ failure: "Too few." }, { reason: "held", completed: false, failure: "Too few." }, [], 0],
  [{ failure: "Poor.", reason: "poor", salvage: true }, { reason: "poor", completed: false }, ["salvage"], 3],
])("the verdict %j decides what exporters publish and are shown", async (verdict, result, calls, shown) => {
  const called = [];
  const exporter = { write() {}, publish: () => called.push("publish"), salvage: () => called.push("salvage") };
  const plugins = [
    { name: "file", exporter },
    { name: "judge", withhold: true, judge: () => ({ ...verdict, stats: { score: 7 } }) },
  ];
  const run = await crawlWith((await site()).origin, { plugins });
  expect([run, called, run.items.length]).toMatchObject([{ ...result, stats: { score: 7 } }, calls, shown]);
});

test("a plugin reads what all others provide, and the later of two with one name counts", async () => {
  let colours = {};
  const plugins = [
    { name: "reader", beforeCrawl: ({ provided }) => (colours = provided("colours")) },
    { name: "first", provides: { colours: { sky: "blue", sea: "blue" } } },
    { name: "second", setup: () => ({ provides: { colours: { sea: "green" } } }) },
  ];
  await crawlWith((await site()).origin, { plugins });
  expect(colours).toEqual({ sky: "blue", sea: "green" });
});

test("a task goes to its handler with no request, and a `pagesOnly` plugin does not hear of it", async () => {
  const [server, heard] = [await serve({ "/": "" }), []];
  const plugins = [
    {
      name: "worker",
      handlers: { work: ({ request }) => ({ url: request.url }) },
      beforeCrawl: ({ add }) => add({ url: `${server.origin}/task`, task: true, handler: "work" }),
    },
    { name: "pages", pagesOnly: true, on: { done: ({ request }) => heard.push(request) } },
  ];
  const { items } = await crawlWith(server.origin, { plugins });
  expect([pathsOf(items), server.hits.length, pathsOf(heard)]).toEqual([["/", "/task"], 1, ["/"]]);
});
