import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { crawl, node } from "../../../../test/command.ts";
import { keyed, limited } from "../../../../test/killed-spiders.js";
import { html, pathsOf, readLines, scratch, serve, times } from "../../../../test/support.ts";

const PAGES = times(20, (n) => `/${n}`);

/** Runs a spider in a process of its own, and expects it to be killed at `step`. */
async function killed(name, url, folder, step) {
  const { code, stderr } = await node([resolve("test/killed-spiders.js"), name, url, folder, step]);
  expect([code, stderr]).toEqual([null, ""]);
}

test.each(["midway", "after the rename", "after the last commit", "after the state is cleared"])(
  "runs under a limit that are killed %s give each page once, in files named by their time",
  async (step) => {
    const [site, folder] = [await serve({ "/": html("", ...PAGES), "*": "" }), scratch()];
    for (const isKilled of [true, false, true, false, false])
      await (isKilled ? killed("limited", site.origin, folder, step) : limited(site.origin, folder));
    const files = readdirSync(join(folder, "out")).filter((name) => name.endsWith(".jsonl"));
    const items = files.flatMap((name) => readLines(join(folder, "out", name)));
    expect(pathsOf(items)).toEqual(["/", ...PAGES].sort());
  },
);

test("a keyed night that is killed at each of its last steps gives every change once, in the same file", async () => {
  const rows = (price) => JSON.stringify(times(4500, (id) => ({ id, price })));
  const [site, folder] = [await serve({ "/": rows(1) }), scratch()];
  await keyed(site.origin, folder);
  site.routes["/"] = rows(2);
  for (const step of ["while the rows are updated", "after the rename", "after the state is cleared"])
    await killed("keyed", site.origin, folder, step);
  await keyed(site.origin, folder);
  const feed = readLines(join(folder, "feed.jsonl"));
  expect([feed.length, new Set(feed.map(({ id }) => id)).size]).toEqual([4500, 4500]);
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
