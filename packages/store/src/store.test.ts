import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { limits } from "@crawl/core";
import { frontierSuite } from "@crawl/core/testing";
import { exportTo } from "@crawl/exporters";
import { defineSpider } from "@crawl/spider";
import { crawlWith, parse } from "../../../test/engine.ts";
import { html, pathsOf, readLines, recordingLogger, scratch, serve, times } from "../../../test/support.ts";
import { store } from "./index.ts";

describe("as a frontier", () => {
  for (const { name, run } of frontierSuite(() => store(scratch("state")))) test(name, run);
});

const home = { headers: { "set-cookie": "visit=1" }, body: html("", ...times(9, (n) => `/${n}`)) };

/** A crawl of ten pages that stopped after four. */
async function stopped() {
  const site = await serve({ "/": home, "*": "" });
  const [state, out] = [scratch("state"), scratch("out.jsonl")];
  const run = ({ url = site.origin, to = out, more = [] } = {}) =>
    crawlWith(url, { plugins: [store(state), exportTo(to), ...more] });
  await run({ more: [limits({ maxPages: 4 })] });
  return { site, state, out, run };
}

test("a crawl resumes with its queue, stats, cookies and output; once completed, it starts afresh", async () => {
  const { site, out, run } = await stopped();
  expect(await run()).toMatchObject({ completed: true, items: { length: 6 }, stats: { items: 10, requests: 10 } });
  expect([readLines(out).length, site.hits.length, site.hits[9].headers.cookie]).toEqual([10, 10, "visit=1"]);
  expect((await run()).stats.items).toBe(10);
  expect([readLines(out).length, site.hits[10].headers.cookie]).toEqual([10, undefined]);
});

test("a page limit covers the whole crawl", async () => {
  const { out, run } = await stopped();
  await run({ more: [limits({ maxPages: 6 })] });
  expect(readLines(out)).toHaveLength(6);
});

test("other start URLs, other outputs, a newer format and a second user are refused, and nothing is lost", async () => {
  const { site, state, out, run } = await stopped();
  await expect(run({ url: `${site.origin}/other` })).rejects.toThrow(/different start URLs/);
  await expect(run({ to: `${out}.csv` })).rejects.toThrow(/different outputs \(export .*out\.jsonl\)/);
  const stamp = join(state, "crawl-state.json");
  const original = readFileSync(stamp);
  writeFileSync(stamp, '{"format":99}');
  await expect(run()).rejects.toThrow(/has format 99/);
  writeFileSync(stamp, original);
  expect([readLines(out).length, site.hits.length]).toEqual([4, 4]);
  await run({ more: [{ name: "rival", setup: () => expect(run()).rejects.toThrow(/in use/) }] });
  expect([readLines(out).length, site.hits.length]).toEqual([10, 10]);
});

test.each([
  [/is missing/, rmSync],
  [/is shorter/, (path) => truncateSync(path, 10)],
  [/was overwritten/, (path) => writeFileSync(path, "{}\n".repeat(500))],
])("a partial output that %s is refused", async (cause, damage) => {
  const { out, run } = await stopped();
  damage(`${out}.partial`);
  await expect(run()).rejects.toThrow(cause);
  expect(readLines(out)).toHaveLength(4);
});

test("a spider's items cover earlier runs, and can write themselves", async () => {
  const { origin } = await serve({ "/": home, "*": "" });
  const starts = [];
  const options = {
    startUrls: [origin],
    handlers: { parse },
    logger: recordingLogger(),
    onStart: ({ resumed }) => starts.push(resumed),
  };
  const spider = defineSpider({ ...options, stateDir: scratch("state") });
  expect((await spider.start({ maxPages: 4 })).items).toHaveLength(4);
  const { items } = await spider.start();
  const out = scratch("items.jsonl");
  await items.toJsonl(out);
  expect([new Set(pathsOf(items)).size, readLines(out), starts]).toEqual([10, items, [false, true]]);
});

test("of two crawls that create one state folder at once, the second is told that it is in use", async () => {
  const [{ origin }, dir] = [await serve({ "/": "" }), scratch("state")];
  const runs = await Promise.allSettled([1, 2].map(() => crawlWith(origin, { plugins: store(dir) })));
  expect(runs.map(({ reason }) => reason?.code).sort()).toEqual(["CRAWL_STATE_IN_USE", undefined]);
});
