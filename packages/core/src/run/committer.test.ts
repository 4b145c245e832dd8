import { setTimeout as sleep } from "node:timers/promises";
import { exportTo } from "@crawl/exporters";
import { store } from "@crawl/store";
import { crawlWith, testEngine } from "../../../../test/engine.ts";
import { html, readLines, scratch, serve, times } from "../../../../test/support.ts";

const wide = (count) => serve({ "/": html("Home", ...times(count, (n) => `/${n}`)), "*": "" });

test("fetching stops while an exporter is behind, and goes on when it has caught up", async () => {
  const site = await wide(400);
  let letThrough = () => {};
  const gate = new Promise((resolve) => {
    letThrough = resolve;
  });
  const running = testEngine({ plugins: { name: "slow", exporter: { write: () => gate } } }).run(site.origin);
  for (let before = -1, rounds = 0; rounds < 50 && (before < 30 || before < site.hits.length); rounds++) {
    before = site.hits.length;
    await sleep(200);
  }
  const whileBehind = site.hits.length;
  letThrough();
  expect([(await running).items.length, whileBehind < 200]).toEqual([401, true]);
});

test("no request is stored as done after an exporter has failed, so the next run loses none", async () => {
  const [site, out] = [await wide(20), scratch("out.jsonl")];
  let failures = 1;
  const write = () => (failures-- > 0 ? Promise.reject(new Error("locked")) : undefined);
  const written = [];
  const flaky = { name: "flaky", exporter: { write: (items) => write() ?? void written.push(...items) } };
  const pause = { name: "pause", stage: "guard", fetch: (request, next) => sleep(40).then(() => next(request)) };
  const counter = { name: "counter", on: { page: ({ page }, { storage }) => storage.set(page.url, 1) } };
  const run = () => crawlWith(site.origin, { plugins: [store(`${out}.state`), exportTo(out), flaky, pause, counter] });
  await expect(run()).rejects.toThrow("locked");
  const { stats } = await run();
  expect([stats.items, readLines(out).length, new Set(written.map(({ url }) => url)).size]).toEqual([21, 21, 21]);
});
