import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crawl, node } from "../../../../test/command.ts";
import { html, pathsOf, readLines, scratch, serve, times } from "../../../../test/support.ts";

const PAGES = times(20, (n) => `/${n}`);

/** An incremental spider with `maxPages: 8`, whose process dies at a hook if that is named in DIE_AT. */
const SPIDER = `import { defineSpider } from "@crawl/spider";
import { exportTo } from "@crawl/exporters";
const [url, folder] = process.argv.slice(1);
const reach = (step) => void (step === process.env.DIE_AT && process.kill(process.pid, "SIGKILL"));
let pages = 0;
const killer = {
  name: "killer",
  exporter: { write() {}, close: () => reach("after the state is cleared") },
  afterCrawl: () => reach("after the rename"),
  on: { close: () => reach("after the last commit") },
  extract: async () => ++pages === 3 && (await new Promise((done) => setTimeout(done, 400)), reach("midway")),
};
await defineSpider({
  startUrls: [url], rules: [{ handler: "parse", follow: true }], handlers: { parse: ({ url }) => ({ url }) },
  stateDir: folder + "/state", incremental: true, maxPages: 8, plugins: [exportTo(folder + "/out/{time}.jsonl"), killer],
}).start();`;

test.each(["midway", "after the rename", "after the last commit", "after the state is cleared"])(
  "runs under a limit that are killed %s give each page once, in files named by their time",
  async (step) => {
    const [site, folder] = [await serve({ "/": html("", ...PAGES), "*": "" }), scratch()];
    const run = (DIE_AT) =>
      node(["--input-type=module", "-e", SPIDER, site.origin, folder], { cwd: process.cwd(), env: { DIE_AT } });
    const codes = [];
    for (const each of [step, "", step, "", ""]) codes.push((await run(each)).code);
    const files = readdirSync(join(folder, "out")).filter((name) => name.endsWith(".jsonl"));
    const items = files.flatMap((name) => readLines(join(folder, "out", name)));
    expect([codes, pathsOf(items)]).toEqual([[null, 0, null, 0, 0], ["/", ...PAGES].sort()]);
  },
);

const KEYED = `import { defineSpider } from "@crawl/spider";
const [url, folder] = process.argv.slice(1);
const reach = (step) => void (step === process.env.DIE_AT && process.kill(process.pid, "SIGKILL"));
let changes = 0;
const killer = {
  name: "killer",
  exporter: { write() {}, publish() {}, close: () => reach("after the state is cleared") },
  afterCrawl: () => reach("after the rename"),
  on: { change: () => ++changes === 2500 && reach("while the rows are settled") },
};
await defineSpider({
  startUrls: [url], handlers: { parse: (page) => page.json() }, obeyRobots: false, collect: false, checks: true,
  stateDir: folder + "/state", incremental: { key: "id" }, output: folder + "/feed.jsonl", plugins: [killer],
}).start();`;

test("a keyed night that is killed at each of its last steps gives every change once, in the same file", async () => {
  const rows = (price) => JSON.stringify(times(4500, (id) => ({ id, price })));
  const [site, folder] = [await serve({ "/": rows(1) }), scratch()];
  const run = (DIE_AT) =>
    node(["--input-type=module", "-e", KEYED, site.origin, folder], { cwd: process.cwd(), env: { DIE_AT } });
  await run("");
  site.routes["/"] = rows(2);
  const codes = [];
  for (const step of ["while the rows are settled", "after the rename", "after the state is cleared", ""])
    codes.push((await run(step)).code);
  const feed = readLines(join(folder, "feed.jsonl"));
  expect([codes, feed.length, new Set(feed.map(({ id }) => id)).size]).toEqual([[null, null, null, 0], 4500, 4500]);
  expect(feed.filter(({ before }) => before?.price !== 1)).toEqual([]);
}, 120_000);

test("a run that cannot write its stats keeps its changes for the next", async () => {
  const [out, stats] = [scratch("changes.jsonl"), scratch("folder/stats.json")];
  function block() {
    rmSync(dirname(stats), { recursive: true });
    writeFileSync(dirname(stats), "");
    return "";
  }
  const site = await serve({ "/": html("", "/a"), "/a": block });
  const args = [site.origin, "--state", scratch("state"), "--incremental", "-o", out, "--stats", stats];
  expect((await crawl(...args)).code).toBe(1);
  rmSync(dirname(stats));
  expect([(await crawl(...args)).code, pathsOf(readLines(out))]).toEqual([0, ["/", "/a"]]);
});
