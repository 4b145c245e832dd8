import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { Worker } from "node:worker_threads";
import type { Plugin } from "@crawl/core";
import type { AuditJob, SiteOptions } from "@crawl/jobs";
import { defineSpider, type Spider, type SpiderOptions } from "@crawl/spider";
import { crawl } from "../crawl.ts";
import type { CrawlFlags } from "../flags/groups.ts";
import { type ItemFlags, itemOptions } from "../flags/items.ts";
import type { RunFlags } from "../flags/run.ts";
import { importerAt } from "../input/modules.ts";
import { loadSpider } from "../input/spider-file.ts";
import { crawlOptions } from "../settings.ts";
import { usageError } from "../usage-error.ts";

type Flags = CrawlFlags & ItemFlags & RunFlags;
type Threads = typeof import("@crawl/spider/threads");

const WORKER = new URL("spider.worker.js", import.meta.url);

export async function run(file: string, flags: Flags): Promise<number> {
  const args = Object.fromEntries(flags.arg ?? []);
  const spider: Spider<unknown> & { kind?: string } = await loadSpider(file, args);
  const items = { ...itemOptions(flags), repair: flags.repair };
  if (spider.kind === "site")
    return crawl(spider, flags, {
      options: { ...items, threads: flags.threads } as SiteOptions & SpiderOptions<unknown>,
    });
  if (Object.values(items).some((value) => value !== undefined))
    throw usageError(
      `${file} makes its own items. Flags such as --field, --each and --repair are for a defineSite job.`,
    );
  if (spider.kind === "audit") return (await import("./audit.ts")).runAudit(spider as unknown as AuditJob, flags);
  return runSpider(spider, file, args, flags);
}

async function runSpider(
  given: Spider<unknown>,
  file: string,
  args: Record<string, string>,
  flags: Flags,
): Promise<number> {
  // A spider of version 0.1 lacks options that the command needs, so it is made again with the command's own package.
  const isRebuilt = !("kind" in given);
  const spider = isRebuilt ? defineSpider(given.options) : given;
  const { name = basename(file), maxFailureRate = 0.5 } = spider.options;
  const { incremental, checks = spider.options.checks ?? true } = crawlOptions(flags, spider.options);
  const settings = typeof incremental === "object" ? incremental : {};
  // Any edit of the file may change its items.
  const source = readFileSync(file, "utf8") + (flags.arg ? JSON.stringify(Object.entries(args).sort()) : "");
  const plugins: Plugin[] = [];
  if (flags.threads) {
    const threads: Threads = isRebuilt
      ? await import("@crawl/spider/threads")
      : await importerAt(file).import("@crawl/spider/threads");
    const workerData = { file, args, plugin: flags.plugin, isRebuilt };
    const start = (): Worker => new Worker(WORKER, { workerData, resourceLimits: { maxYoungGenerationSizeMb: 8 } });
    plugins.push(threads.handlerThreads(spider, Array.from({ length: flags.threads }, start)));
  }
  const options = {
    maxFailureRate: flags.maxFailureRate ?? maxFailureRate,
    incremental: incremental && { ...settings, recipe: source + (settings.recipe ?? "") },
    checks: checks && { job: source, ...(checks !== true && checks) },
    plugins,
  };
  // If the options are refused, the run never starts and so never disposes of the threads. That is done here.
  return crawl(spider, flags, { subject: name, options }).finally(() => plugins[0]?.dispose?.());
}
