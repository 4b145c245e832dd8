import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { crawl } from "../crawl.ts";
import type { CrawlFlags } from "../flags/groups.ts";
import type { RunFlags } from "../flags/run.ts";
import { loadSpider } from "../input/spider-file.ts";

export async function run(file: string, flags: CrawlFlags & RunFlags): Promise<number> {
  const args = Object.fromEntries(flags.arg ?? []);
  const spider = await loadSpider(file, args);
  const recipe = readFileSync(file, "utf8") + (flags.arg ? JSON.stringify(Object.entries(args).sort()) : "");
  return crawl(spider, flags, { subject: spider.options.name ?? basename(file), recipe });
}
