import type { SpiderOptions } from "@crawl/spider";
import { type Command, Option } from "commander";
import { atLeast, many, text } from "./values.ts";

export interface GuardFlags {
  guards?: boolean;
  ignoreParam?: string[];
  maxPerPattern?: number;
}

export const guardFlags = (command: Command): Command =>
  command
    .optionsGroup("Duplicates and traps:")
    .option(
      "--ignore-param <name>",
      "ignore this parameter when finding duplicates; * is any text; repeatable",
      many(text),
    )
    .option("--max-per-pattern <n>", "the most linked URLs that differ only in numbers or query values", atLeast(1))
    .addOption(
      new Option("--no-guards", "also follow repeating paths, sign-out links and tracking parameters").conflicts([
        "ignoreParam",
        "maxPerPattern",
      ]),
    );

export interface IndexFlags {
  canonicalOnly?: boolean;
  skipNoindex?: boolean;
  writeSitemap?: string;
}

/** The flags that go by a page's canonical URL and `noindex`, as a search engine does. */
export const indexFlags = (command: Command): Command =>
  command
    .optionsGroup("Duplicates and traps:")
    .option("--canonical-only", "a page that names another as canonical gives no item")
    .option("--skip-noindex", "a noindex page gives no item, but its links are followed")
    .optionsGroup("Sitemaps:")
    .option("--write-sitemap <dir>", "list the crawl's indexable, canonical pages in DIR/sitemap.xml", text);

/** Both groups as a spider's options. A flag that was not given leaves the spider's `own` setting alone. */
export function duplicateOptions(
  { guards, ignoreParam, maxPerPattern, canonicalOnly, skipNoindex, writeSitemap }: GuardFlags & IndexFlags,
  own: SpiderOptions<unknown>,
): SpiderOptions<unknown> {
  const options = { canonicalOnly, skipNoindex, writeSitemap };
  if (guards === false) return { ...options, guards };
  if (!ignoreParam && !maxPerPattern) return options;
  const earlier = typeof own.guards === "object" ? own.guards : {};
  const ignoreParams = [earlier.ignoreParams ?? [], ignoreParam ?? []].flat();
  return { ...options, guards: { ignoreParams, maxPerPattern: maxPerPattern ?? earlier.maxPerPattern } };
}
