import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { store } from "@crawl/store";
import { Redis } from "ioredis";
import { crawlWith } from "./engine.ts";
import { crawlFixture, TUESDAY } from "./fixture-crawl.js";
import { crawlJob } from "./fixture-job.js";
import { describeWith } from "./programs.ts";
import { readItems } from "./read-items.ts";
import { startRedis } from "./redis-server.ts";
import { pathsOf, readLines, scratch, serve } from "./support.ts";

const fixtures = (kind) => readdirSync("test/fixtures").filter((name) => name.startsWith(`${kind}-`));

function copyOf(name) {
  const folder = scratch();
  cpSync(join("test/fixtures", name), folder, { recursive: true });
  return folder;
}

// These folders are what users have on disk. Never write one again: if this fails, migrate.
test.each(fixtures("state"))("%s resumes with its queue, output, stats, cookies and memory", async (name) => {
  const folder = copyOf(name);
  const { completed, stats, sent } = await crawlFixture(folder, TUESDAY);
  const changes = readItems(join(folder, "changes.csv")).map(({ url, change }) => `${new URL(url).pathname} ${change}`);
  expect(changes.sort()).toEqual(["/added new", "/behind changed", "/edited changed", "/linked new", "/removed gone"]);
  expect([completed, stats.items, sent[0].cookie, pathsOf(sent)]).toEqual([
    true,
    5,
    "visit=1",
    ["/2.xml", "/added", "/behind", "/linked"],
  ]);
});

test("an older state folder gets the new stamp when it is written, and not when the crawl is refused", async () => {
  const folder = copyOf("state-1");
  const format = () => JSON.parse(readFileSync(join(folder, "state/crawl-state.json"), "utf8")).format;
  const other = crawlWith((await serve({})).origin, { plugins: store(join(folder, "state")) });
  await expect(other).rejects.toThrow(/different start URLs/);
  const before = format();
  await crawlFixture(folder, TUESDAY);
  expect([before, format()]).toEqual([1, 3]);
});

describeWith("redis-server")("with Redis", () => {
  test.each(fixtures("redis"))(
    "%s, whose worker was killed, goes on with its output, stats and cookies",
    async (name) => {
      const [folder, { url }] = [copyOf(name), await startRedis()];
      const had = pathsOf(readLines(join(folder, "items.jsonl.partial")));
      const client = new Redis(url);
      for (const command of readLines(join(folder, "commands.jsonl"))) await client.call(...command);
      const { completed, stats, sent } = await crawlJob(folder, url);
      expect(await client.hget("crawl:{shop}:meta", "format").finally(() => client.disconnect())).toBe("2");
      const all = ["/", "/done", "/in-flight", "/later", "/queued", "/set-aside", "/ticketed"];
      const rest = all.filter((path) => !had.includes(path));
      expect([completed, stats.items, sent[0].cookie, pathsOf(sent)]).toEqual([true, 7, "visit=1", rest]);
      expect(pathsOf(readLines(join(folder, "items.jsonl")))).toEqual(all);
    },
  );
});
