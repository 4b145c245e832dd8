import { types } from "node:util";
import { type Extension, type Plugin, provided } from "@crawl/core";
import type { CheckOptions } from "@crawl/store";
import { optionError } from "../options/option-error.ts";
import type { SpiderOptions } from "../options/options.ts";
import { isFolder } from "../outputs/formats.ts";

function checkPairs<Item>({ stateDir, incremental, snapshot, checks, redis, output = [] }: SpiderOptions<Item>): void {
  const { minItems, require, maxGone } = typeof checks === "object" ? checks : ({} as CheckOptions);
  if (incremental && stateDir === undefined)
    throw optionError("An incremental crawl needs a folder to remember pages in: --state DIR, or stateDir.");
  if (snapshot !== undefined && !incremental)
    throw optionError("--snapshot goes with --incremental. Any other crawl's output is the whole table already.");
  if (redis && (minItems ?? require ?? maxGone) !== undefined)
    throw optionError(
      "--min-items, --require and --max-gone cannot be used with --redis: each worker sees only its own items.",
    );
  if (maxGone !== undefined && stateDir === undefined)
    throw optionError("--max-gone compares a run with the last, so it needs --state DIR, or stateDir.");
  const folder = [output].flat().find((name) => typeof name === "string" && isFolder(name));
  if (folder && typeof incremental === "object" && [incremental.key ?? []].flat().length > 0)
    throw optionError(
      `${folder} has a file for each page, so it cannot be kept current by --key. Leave out one of them.`,
    );
}

/** The plugins for `stateDir`, `incremental` and `checks`. They are loaded only if they have something to do. */
export async function statePlugins<Item>(options: SpiderOptions<Item>): Promise<Plugin<Item>[]> {
  checkPairs(options);
  const { stateDir, incremental: wanted, snapshot, accept = false, redis, plugins = [] } = options;
  const given = typeof options.checks === "object" ? options.checks : {};
  const worksAlone =
    (given.minItems ?? given.require ?? Object.keys(provided(plugins.flat(), "checks"))[0]) !== undefined;
  if (stateDir === undefined && !(options.checks && worksAlone && !redis)) return [];
  const { checks, incremental, store } = await import("@crawl/store");
  const { recipe: own = "", ...rest } = typeof wanted === "object" ? wanted : {};
  const recipe = recipeOf(options) + own;
  const { maxDepth, maxPages, maxItems, maxTimeMs, sitemapFilter, sitemapFollow, startUrls, sitemapUrls } = options;
  // An incremental crawl's table is whole under any of these limits.
  const limits = wanted ? [] : [maxPages, maxItems, maxTimeMs];
  const job = textOf([recipe, given.job, Boolean(wanted), rest.key, maxDepth, sitemapFilter, sitemapFollow, limits]);
  // A run with the checks off is still recorded, since the next checked one is compared with it.
  const verdict = { ...given, job, accept: accept || !options.checks };
  if (stateDir === undefined) return [checks(verdict)];
  const held = { resumeHeld: accept, job: textOf([job, startUrls, sitemapUrls, rest.ignoreFields]) };
  if (!wanted) return [store(stateDir, held), ...(options.checks === undefined ? [] : [checks<Item>(verdict)])];
  return [
    // A nightly run that meets its limit is over: the next must look at the site anew.
    store(stateDir, { ...held, resumeAfterLimit: false }),
    incremental({ ...rest, snapshot: snapshot ?? rest.snapshot, recipe, checks: verdict }),
    ...(options.cacheDir === undefined ? [] : [cacheWarning]),
  ];
}

const cacheWarning: Extension = {
  name: "cache-warning",
  beforeCrawl: ({ logger }) =>
    logger.warn(
      "--cache replays earlier responses, so --incremental sees no change in a cached page. Leave it out for real runs.",
    ),
};

const textOf = (parts: unknown[]): string =>
  JSON.stringify(parts, (_, value: unknown) =>
    typeof value === "function" || types.isRegExp(value) ? String(value) : value,
  );

/** What can be seen of how a spider makes items and links. */
function recipeOf<Item>({
  handlers,
  rules,
  allow,
  deny,
  allowDomains,
  obeyRobots,
  render,
  guards,
  canonicalOnly,
  skipNoindex,
  writeSitemap,
  files,
  plugins = [],
}: SpiderOptions<Item>): string {
  const parts: unknown[] = [handlers, rules, allow, deny, allowDomains, obeyRobots, render];
  if (typeof files === "object" && files.match) parts.push({ files: files.match });
  const transforms = plugins.flat().flatMap(({ transform }) => transform ?? []);
  // Only when set, so that a spider without them keeps the recipe that it is remembered by.
  const choices = [guards, canonicalOnly, skipNoindex, Boolean(writeSitemap), ...transforms];
  return textOf(choices.some(Boolean) ? [...parts, choices] : parts);
}
