import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { Worker } from "node:worker_threads";
import type { Plugin } from "@crawl/core";
import { handlerThreads } from "@crawl/spider/threads";
import { crawl } from "../crawl.ts";
import type { CrawlFlags } from "../flags/groups.ts";
import type { RunFlags } from "../flags/run.ts";
import { loadSpider } from "../input/spider-file.ts";

const WORKER = new URL("spider.worker.js", import.meta.url);

export async function run(file: string, flags: CrawlFlags & RunFlags): Promise<number> {
  const args = Object.fromEntries(flags.arg ?? []);
  const spider = await loadSpider(file, args);
  const recipe = readFileSync(file, "utf8") + (flags.arg ? JSON.stringify(Object.entries(args).sort()) : "");
  const options = { workerData: { file, args }, resourceLimits: { maxYoungGenerationSizeMb: 8 } };
  const workers = Array.from({ length: flags.threads ?? 0 }, () => new Worker(WORKER, options));
  const plugins: Plugin[] = workers.length > 0 ? [handlerThreads(spider, workers)] : [];
  try {
    return await crawl(spider, flags, {
      subject: spider.options.name ?? basename(file),
      recipe,
      plugins: () => plugins,
    });
  } finally {
    // A run that is refused never gets as far as ending them.
    await plugins[0]?.dispose?.();
  }
}
