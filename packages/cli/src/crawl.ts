import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import type { Events, Extension, Plugin } from "@crawl/core";
import type { Spider, SpiderOptions } from "@crawl/spider";
import type { CrawlFlags } from "./flags/groups.ts";
import { pluginsOf } from "./input/plugin-files.ts";
import { crawlOptions } from "./settings.ts";
import { sideFilePlugins } from "./side-files.ts";
import { exitCodeOf } from "./terminal/ending.ts";
import { progress } from "./terminal/progress.ts";
import { Terminal } from "./terminal/terminal.ts";

/** What differs between the commands that crawl. */
interface Extras {
  /** What the report calls the crawl. Default: the first start URL's host. */
  subject?: string;
  /** Options that the command sets, over those of the flags. */
  options?: SpiderOptions<unknown>;
  /** Where the items go if neither a flag nor the spider says. Default: stdout. */
  output?: string[];
  /** Whether no items is good news, as in an audit. */
  mayBeEmpty?: boolean;
}

/** Runs a spider or a job with the flags that `site`, `run` and `audit` share, and gives the exit code. */
export async function crawl(spider: Spider<unknown>, flags: CrawlFlags, extras: Extras = {}): Promise<number> {
  const own = spider.options;
  const given = { ...crawlOptions(flags, own), ...extras.options };
  // A sitemap's objects live long. V8 would learn from that to allocate pages' objects in the old generation too, which
  // costs 50 MB.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // V8 lets garbage grow to several times the live heap, which many hosts or an audit's graph make hundreds of megabytes.
  if (given.stateDir ?? own.stateDir) setFlagsFromString("--heap-growing-percent=25");
  const output = given.output ?? own.output ?? extras.output ?? ["-"];
  const terminal = new Terminal(flags, [output].flat().includes("-"));
  const outputs = new Map<string, Events["output"]["state"]>();
  let statsPath: string | undefined;
  const listener: Extension = {
    name: "terminal",
    on: {
      output: ({ name, state }) => outputs.set(name, state),
      // It is printed last, as an error, so the summary need not say it.
      close: ({ failure }) => terminal.leaveOut(failure),
    },
    afterCrawl(_, { provided }) {
      statsPath = flags.stats && Object.values(provided("fileNames")).reduce((name, fill) => fill(name), flags.stats);
    },
  };
  const plugins: Plugin[][] = [
    await pluginsOf(flags.plugin),
    await sideFilePlugins(flags, extras.subject),
    given.plugins?.flat() ?? [],
    [listener, progress(terminal, flags.verbose ?? false)],
  ];
  const overrides = { ...given, output, plugins, logger: own.logger ?? terminal, collect: false };
  const { items: _, ...result } = await spider.start(overrides);
  // The --stats file was written before the signal was added to the result, so it is written again.
  if (statsPath && result.signal) writeFileSync(statsPath, `${JSON.stringify(result, null, 2)}\n`);
  const facts = { incremental: Boolean(given.incremental), keep: "keep" in own && own.keep, ...extras };
  return exitCodeOf(result, outputs, terminal, facts);
}
