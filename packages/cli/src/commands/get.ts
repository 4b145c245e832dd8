import { readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Extension } from "@crawl/core";
import { type PageSource, type ScrapeOptions, scrape } from "@crawl/jobs";
import { addressOf, isFile, parseAddress, withoutCredentials } from "@crawl/jobs/address";
import { type ArchiveFlags, archiveOptions } from "../flags/archive.ts";
import type { GetOutputFlags } from "../flags/get.ts";
import type { PaceFlags, RequestFlags } from "../flags/groups.ts";
import { type ItemFlags, itemOptions } from "../flags/items.ts";
import { type LoginFlags, loginOptions } from "../flags/login.ts";
import type { PluginFlags } from "../flags/plugins.ts";
import { type RenderFlags, renderOptions } from "../flags/render.ts";
import { pluginsOf } from "../input/plugin-files.ts";
import { httpOptions, paceOptions } from "../settings.ts";
import { warn } from "../terminal/print.ts";
import { isUsageError, messageOf, usageError } from "../usage-error.ts";
import { type Item, needsMarkdown, writerOf } from "./get-output.ts";

export type GetFlags = ArchiveFlags &
  ItemFlags &
  LoginFlags &
  PaceFlags &
  PluginFlags &
  RenderFlags &
  RequestFlags & { base?: string };

/** An address as it is, or the page in a saved file. */
export function pageOf(given: string, base: string | undefined): string | PageSource {
  // A folder may be named like a site, as in `example.com`. Such a name means the site.
  if (!isFile(given) || (statSync(given).isDirectory() && parseAddress(given))) {
    if (base !== undefined) throw usageError("--base is for a saved file.");
    return given;
  }
  if (statSync(given).isDirectory()) throw usageError(`${given} is a folder. Give one of its files.`);
  return {
    url: base === undefined ? pathToFileURL(given).href : withoutCredentials(addressOf(base)),
    headers: /\.html?$/i.test(given) ? { "content-type": "text/html" } : {},
    body: readFileSync(given),
  };
}

/** How one page is fetched and parsed. */
export async function fetchOptions(flags: GetFlags): Promise<ScrapeOptions> {
  return {
    ...archiveOptions(flags),
    ...loginOptions(flags),
    ...httpOptions(flags),
    ...paceOptions(flags),
    ...renderOptions(flags),
    parser: flags.parser,
    charset: flags.charset,
    plugins: await pluginsOf(flags.plugin),
    logger: { debug() {}, info() {}, warn },
  };
}

/**
 * Fetches addresses in one run, so that they share a log-in, robots.txt and the pacing. The items are in the order of
 * the addresses. `fail` hears of each that could not be had, unless none could: then the first reason is thrown.
 */
async function scrapeAll(
  addresses: string[],
  options: ScrapeOptions,
  fail: (message: string) => void,
): Promise<Item[]> {
  const [first, ...more] = addresses.map(addressOf);
  const places = new Map<unknown, number>();
  const others: Extension = {
    name: "get",
    pagesOnly: true,
    setup({ add }) {
      add(
        more.map((url, nth) => ({
          url,
          seed: true,
          handler: "parse",
          errorHandler: "scrape",
          meta: { place: nth + 1 },
        })),
      );
    },
    on: {
      page: ({ page }) => places.set(page.url, Number(Object(page.request.meta).place ?? 0)),
      fail: ({ url, reason }) => fail(`${url} failed: ${reason}`),
      skip: ({ url, reason }) => reason !== "duplicate" && fail(`${url} was skipped: ${reason}`),
    },
  };
  const plugins = [...(options.plugins ?? []), more.length > 0 ? others : []];
  const items: Item[] = await scrape(first as string, { ...options, plugins });
  return items.sort((a, b) => (places.get(a.url) ?? 0) - (places.get(b.url) ?? 0));
}

/** Groups neighbouring addresses, so that they are fetched in one run. Each saved file is a batch by itself. */
function batchesOf(pages: (string | PageSource)[]): (string[] | PageSource)[] {
  const batches: (string[] | PageSource)[] = [];
  for (const page of pages) {
    const last = batches.at(-1);
    if (typeof page === "string" && Array.isArray(last)) last.push(page);
    else batches.push(typeof page === "string" ? [page] : page);
  }
  return batches;
}

export async function get(given: string[], flags: GetFlags & GetOutputFlags): Promise<number> {
  const batches = batchesOf(given.map((source) => pageOf(source, flags.base)));
  const told = new Set<string>();
  const warnOnce = (message: string): unknown => told.has(message) || (told.add(message) && warn(message));
  const options: ScrapeOptions = {
    ...itemOptions({ ...flags, markdown: flags.markdown ?? (needsMarkdown(flags) || undefined) }),
    ...(await fetchOptions(flags)),
    logger: { debug() {}, info() {}, warn: warnOnce },
  };
  const write = writerOf(flags, options.plugins?.flat() ?? []);
  let failures = 0;
  function fail(message: string): void {
    failures++;
    warnOnce(message);
  }
  const results: Item[][] = [];
  for (const batch of batches) {
    try {
      results.push(await (Array.isArray(batch) ? scrapeAll(batch, options, fail) : scrape(batch, options)));
    } catch (error) {
      if (given.length === 1 || isUsageError(error)) throw error;
      fail(Array.isArray(batch) ? messageOf(error) : `${batch.url} failed: ${messageOf(error)}`);
    }
  }
  // If nothing could be had, an earlier output stays as it is.
  if (results.length > 0) await write(results.flat(), fail);
  return failures > 0 ? 1 : 0;
}
