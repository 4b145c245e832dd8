import { setTimeout as sleep } from "node:timers/promises";
import { limits } from "@crawl/core";
import { store } from "@crawl/store";
import { crawlWith } from "../../../../test/engine.ts";
import { pathsOf, scratch, serve, times } from "../../../../test/support.ts";

test("the crawl waits for a slow source, and begins before it ends", async () => {
  const site = await serve({ "*": "" });
  async function* urls() {
    yield `${site.origin}/a`;
    for (let waits = 0; site.hits.length === 0 && waits < 500; waits++) await sleep(10);
    await sleep(50);
    yield `${site.origin}/after-${site.hits.length}`;
    yield "not a URL";
  }
  const { items, completed, stats, warnings } = await crawlWith(urls());
  expect([pathsOf(items), completed, stats.skipped]).toEqual([["/a", "/after-1"], true, { "invalid-url": 1 }]);
  expect(warnings).toEqual([expect.stringContaining('"not a URL"')]);
});

test("a long source is read only as far as there is room, and is closed at the end", async () => {
  const site = await serve({ "*": "" });
  let [read, closed] = [0, false];
  function* urls() {
    try {
      while (read < 200_000) yield `${site.origin}/${read++}`;
    } finally {
      closed = true;
    }
  }
  const slow = { name: "slow", extract: () => sleep(1000) };
  const { reason } = await crawlWith(urls(), { plugins: [limits({ maxPages: 1 }), slow] });
  expect([reason, read < 10_100, closed]).toEqual(["max-pages", true, true]);
});

test("a source that breaks fails the run, and a resume repeats no URL", async () => {
  const [site, state] = [await serve({ "*": "" }), scratch()];
  async function* urls(breaks) {
    yield* times(5, (n) => `${site.origin}/${n}`);
    if (breaks) throw await sleep(600, new Error("cursor lost"));
    yield* times(5, (n) => `${site.origin}/${n + 5}`);
  }
  await expect(crawlWith(urls(true), { plugins: [store(state)] })).rejects.toThrow("start URLs failed: cursor lost");
  const { stats } = await crawlWith(urls(false), { plugins: [store(state)] });
  expect([stats.pages, stats.skipped, site.hits.length]).toEqual([10, {}, 10]);
});

test("a source that hangs does not keep a run from ending", async () => {
  const site = await serve({ "*": "" });
  async function* urls() {
    yield site.origin;
    await new Promise(() => {});
  }
  const stopper = { name: "stopper", on: { page: (_, { stop }) => stop("enough") } };
  expect((await crawlWith(urls(), { plugins: [stopper] })).reason).toBe("enough");
});
