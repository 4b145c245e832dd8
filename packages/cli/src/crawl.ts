import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Plugin, Result } from "@crawl/core";
import type { Spider } from "@crawl/spider";
import { fileOptions } from "./flags/files.ts";
import type { CrawlFlags } from "./flags/groups.ts";
import { duplicateOptions } from "./flags/guards.ts";
import { loginOptions } from "./flags/login.ts";
import { renderOptions } from "./flags/render.ts";
import { outputsOf } from "./outputs.ts";
import { report } from "./report/report.ts";
import { httpOptions, limitOptions, paceOptions, stateOptions } from "./settings.ts";
import { checkDistinct, failedList, skippedLog, statsFile, writeStats } from "./side-files.ts";
import { whyNoItems } from "./terminal/advice.ts";
import { progress } from "./terminal/progress.ts";
import { Terminal } from "./terminal/terminal.ts";

/** Below this many URLs, a failure rate says little. */
const ENOUGH_TO_JUDGE = 20;

interface About {
  /** What the report calls the crawl. */
  subject: string;
  /** Stands for whatever shapes the items that the spider's options do not show. */
  recipe: string;
  keep?: unknown;
  /** The columns of a SQLite or Parquet output. Default: the keys that the items have. */
  columns?: string[];
  /** The command's own side files, and the plugins that write them, given a way to their real names. */
  files?: string[];
  plugins?: (pathOf: (name: string) => string) => Plugin[];
  /** Whether no items is good news, as in an audit. */
  mayBeEmpty?: boolean;
}

/** Runs a spider with the flags that `site` and `run` share, and gives the exit code. */
export async function crawl(spider: Spider<unknown>, flags: CrawlFlags, about: About): Promise<number> {
  // V8 would take the long lives of a sitemap's objects for those of pages, and so hold 50 MB more of garbage.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // V8 lets garbage grow to several times the live heap, which many hosts or an audit's graph make hundreds of megabytes.
  if (flags.state) setFlagsFromString("--heap-growing-percent=25");
  const { output = ["-"], maxFailureRate = 0.5 } = flags;
  const sideFiles = [flags.stats, flags.skipped, flags.failed, flags.report].filter((path) => path !== undefined);
  sideFiles.push(...(about.files ?? []));
  const manifest = flags.files === undefined ? [] : [join(flags.files, "manifest.jsonl")];
  checkDistinct([...output, ...sideFiles, ...manifest]);
  const state = stateOptions(flags, spider.options, about.recipe);
  // An incremental run's changes are given only once, so they are always written.
  const mayReplace = (result: Result): boolean =>
    Boolean(state.incremental) || result.paused || !tooManyFailures(result, maxFailureRate);
  const { plugins: outputs, files, spared, pathOf, sideFile } = outputsOf(flags, mayReplace, sideFiles, about.columns);

  const terminal = new Terminal(flags, output.includes("-"));
  const { items: _, ...result } = await spider.start({
    ...httpOptions(flags, spider.options),
    ...duplicateOptions(flags, spider.options),
    ...fileOptions(flags, spider.options),
    ...loginOptions(flags, spider.options),
    ...limitOptions(flags),
    ...paceOptions(flags),
    ...renderOptions(flags, spider.options),
    ...state,
    parser: flags.parser,
    charset: flags.charset,
    logger: spider.options.logger ?? terminal,
    collect: false,
    plugins: [
      outputs,
      sideFile(flags.skipped, skippedLog),
      sideFile(flags.report, (path) => report(path, about.subject)),
      about.plugins?.(pathOf) ?? [],
      sideFile(flags.failed, failedList),
      sideFile(flags.stats, statsFile),
      progress(terminal, flags.verbose ?? false),
    ],
  });
  const { reason, stats, completed, paused, signal, failure } = result;
  // The engine's result, which the file has already, does not know of the signal.
  if (flags.stats && signal) writeStats(pathOf(flags.stats), result);
  if (failure) {
    // The summary has said it, unless it was silenced.
    if (flags.quiet || reason === "closed") terminal.error(failure);
    if (files.length > 0 && !paused) terminal.info(`Not written: ${files.join(", ")}. Earlier files are as they were.`);
    return 1;
  }
  if (reason === "closed" && files.length > 0)
    terminal.warn(`Stdout was closed, so ${files.join(", ")} has only the first items.`);
  if (reason === "closed" || reason === "already-finished") return 0;
  const noPages = !completed && !paused && stats.pages + stats.satisfied === 0;
  const written = [...(noPages ? [] : files.filter((path) => !spared.includes(path))), ...sideFiles.map(pathOf)];
  if (written.length > 0) terminal.info(`Wrote ${written.join(", ")}`);
  if (signal && paused) return signal === "SIGINT" ? 130 : 143;
  const lacksItems = stats.items === 0 && (noPages || !about.mayBeEmpty);
  const advice = lacksItems && whyNoItems(result, { incremental: Boolean(state.incremental), keep: about.keep });
  const problem = noPages ? advice || "No page could be fetched." : tooManyFailures(result, maxFailureRate);
  if (problem) terminal.error(problem + spared.map((path) => ` ${path} was left as it was.`).join(""));
  else if (advice) terminal.info(advice);
  return problem ? 1 : 0;
}

function tooManyFailures({ stats }: Result, maxRate: number): string | undefined {
  const { pages, satisfied, failed, counts, skipped } = stats;
  const tried = pages + satisfied + failed + (counts?.["Files saved"] ?? 0) + (skipped["already-downloaded"] ?? 0);
  if (tried < ENOUGH_TO_JUDGE || failed / tried <= maxRate) return undefined;
  return `${failed} of ${tried} URLs failed, which is over --max-failure-rate ${maxRate}.`;
}
