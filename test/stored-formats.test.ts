import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { crawlFixture, TUESDAY } from "./fixture-crawl.js";
import { crawlJob } from "./fixture-job.js";
import { describeWith } from "./programs.ts";
import { readItems } from "./read-items.ts";
import { startRedis } from "./redis-server.ts";
import { pathsOf, readLines, scratch } from "./support.ts";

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

describeWith("redis-server")("with Redis", () => {
  test.each(fixtures("redis"))(
    "%s, whose worker was killed, goes on with its output, stats and cookies",
    async (name) => {
      const [folder, { url }] = [copyOf(name), await startRedis()];
      const client = new Redis(url);
      for (const command of readLines(join(folder, "commands.jsonl"))) await client.call(...command);
      client.disconnect();
      const { completed, stats, sent } = await crawlJob(folder, url);
      const rest = ["/in-flight", "/later", "/queued", "/set-aside", "/ticketed"];
      expect([completed, stats.items, sent[0].cookie, pathsOf(sent)]).toEqual([true, 7, "visit=1", rest]);
      expect(pathsOf(readLines(join(folder, "items.jsonl")))).toEqual(["/", "/done", ...rest]);
    },
  );
});
