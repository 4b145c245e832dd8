import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { limits } from "@crawl/core";
import { store } from "@crawl/store";
import { jest } from "@jest/globals";
import { crawlWith } from "../../../test/engine.ts";
import { readItems } from "../../../test/read-items.ts";
import { html, pathsOf, scratch, serve, times } from "../../../test/support.ts";
import { exportTo, runTime } from "./index.ts";

const clockAt = (time) => jest.spyOn(Date, "now").mockReturnValue(Date.parse(`2026-03-01T${time}Z`));
afterEach(() => jest.restoreAllMocks());
const listing = (folder) => readdirSync(folder, { recursive: true }).sort();
const serveSite = () => serve({ "/": html("Home", "/a", "/b"), "*": html("Page") });

test("runs in one second, at once or in turn, each get their own files, with one time for all of a run's", async () => {
  const [{ origin }, folder] = [await serveSite(), scratch()];
  clockAt("02:00:00.500");
  const run = () =>
    crawlWith(origin, { plugins: ["{time}/a.csv", "{time}/b.json"].map((name) => exportTo(join(folder, name))) });
  await run();
  await Promise.all([run(), run()]);
  const stamps = times(3, (n) => `2026-03-01T02-00-0${n}Z`);
  expect(listing(folder)).toEqual(stamps.flatMap((stamp) => [stamp, `${stamp}/a.csv`, `${stamp}/b.json`]));
});

test("a resumed crawl keeps its time, and the next crawl takes a new one", async () => {
  const [{ origin }, folder, state] = [await serveSite(), scratch(), scratch()];
  const out = join(folder, "items-{time}.jsonl");
  for (const [time, maxPages] of [["02:00:00", 1], ["03:00:00"], ["04:00:00", 1]]) {
    clockAt(time);
    await crawlWith(origin, { plugins: [store(state), limits({ maxPages }), exportTo(out)] });
  }
  const files = listing(folder).filter((name) => name.endsWith(".jsonl"));
  expect(files.map((name) => [name, pathsOf(readItems(join(folder, name)))])).toEqual([
    ["items-2026-03-01T02-00-00Z.jsonl", ["/", "/a", "/b"]],
    ["items-2026-03-01T04-00-00Z.jsonl", ["/"]],
  ]);
});

test("runTime gives other files the exports' time, and avoids theirs too", async () => {
  const [{ origin }, folder] = [await serveSite(), scratch()];
  const [items, stats] = ["items-{time}.csv", "stats-{time}.json"].map((name) => join(folder, name));
  writeFileSync(join(folder, "stats-2026-03-01T02-00-00Z.json"), "");
  clockAt("02:00:00");
  const time = runTime([items, stats]);
  expect(() => time.fill(stats)).toThrow(/not settled until the run has begun/);
  await crawlWith(origin, { plugins: [time, exportTo(items)] });
  expect([basename(time.fill(stats)), listing(folder)]).toEqual([
    "stats-2026-03-01T02-00-01Z.json",
    ["items-2026-03-01T02-00-01Z.csv", "stats-2026-03-01T02-00-00Z.json"],
  ]);
});

test("each worker of a job has its own file, and finds it again", async () => {
  const [folder, job] = [scratch(), new Map()];
  async function worker(item) {
    const lasting = { set: (key, value) => job.set(key, value), entries: () => job };
    const { exporter } = exportTo(join(folder, "{time}.jsonl")).setup({ shared: true, lasting, signal: {}, emit() {} });
    await exporter.open({ sharedId: "job" });
    await exporter.write([item]);
    return exporter;
  }
  clockAt("02:00:00");
  const [first, second] = [await worker("a"), await worker("b")];
  await second.close({ resumable: true });
  clockAt("03:00:00");
  for (const exporter of [await worker("b2"), first]) {
    await exporter.publish({});
    await exporter.close({ resumable: false });
  }
  expect(listing(folder).map((name) => readItems(join(folder, name)))).toEqual([["a"], ["b", "b2"]]);
});
