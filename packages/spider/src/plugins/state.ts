import { types } from "node:util";
import type { Plugin } from "@crawl/core";
import { optionError } from "../options/option-error.ts";
import type { SpiderOptions } from "../options/options.ts";

/** The plugins for `stateDir` and `incremental`. LevelDB is loaded only if they are asked for. */
export async function statePlugins<Item>(options: SpiderOptions<Item>): Promise<Plugin<Item>[]> {
  const { stateDir, incremental: wanted = false } = options;
  if (stateDir === undefined) {
    if (!wanted) return [];
    throw optionError("An incremental crawl needs a folder to remember pages in: --state DIR, or stateDir.");
  }
  const { incremental, store } = await import("@crawl/store");
  if (!wanted) return [store(stateDir)];
  const { recipe = "", ...rest } = wanted === true ? {} : wanted;
  // A nightly run that meets its limit is over: the next must look at the site anew.
  return [store(stateDir, { resumeAfterLimit: false }), incremental({ ...rest, recipe: recipeOf(options) + recipe })];
}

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
}: SpiderOptions<Item>): string {
  const parts: unknown[] = [handlers, rules, allow, deny, allowDomains, obeyRobots, render];
  if (typeof files === "object" && files.match) parts.push({ files: files.match });
  // Only when set, so that a spider without them keeps the recipe that it is remembered by.
  const choices = [guards, canonicalOnly, skipNoindex, Boolean(writeSitemap)];
  return JSON.stringify(choices.some(Boolean) ? [...parts, choices] : parts, (_, value: unknown) =>
    typeof value === "function" || types.isRegExp(value) ? String(value) : value,
  );
}
