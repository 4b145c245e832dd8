import { readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type PageSource, type ScrapeOptions, scrape } from "@crawl/jobs";
import { addressOf, isFile, parseAddress, withoutCredentials } from "@crawl/jobs/address";
import { type ArchiveFlags, archiveOptions } from "../flags/archive.ts";
import type { PaceFlags, RequestFlags } from "../flags/groups.ts";
import { type ItemFlags, itemOptions } from "../flags/items.ts";
import { type LoginFlags, loginOptions } from "../flags/login.ts";
import type { PluginFlags } from "../flags/plugins.ts";
import { type RenderFlags, renderOptions } from "../flags/render.ts";
import { pluginsOf } from "../input/plugin-files.ts";
import { httpOptions, paceOptions } from "../settings.ts";
import { printLines, warn } from "../terminal/print.ts";
import { usageError } from "../usage-error.ts";

export type GetFlags = ArchiveFlags &
  ItemFlags &
  LoginFlags &
  PaceFlags &
  PluginFlags &
  RenderFlags &
  RequestFlags & { base?: string };

/** An address as it is, or the page in a saved file. */
export function pageOf(given: string, base: string | undefined): string | PageSource {
  // A folder may be named after the site that was saved in it.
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

export async function get(source: string, flags: GetFlags): Promise<number> {
  const items = await scrape(pageOf(source, flags.base), { ...itemOptions(flags), ...(await fetchOptions(flags)) });
  await printLines(items, (item) => `${JSON.stringify(item, null, process.stdout.isTTY ? 2 : 0)}\n`);
  return 0;
}
