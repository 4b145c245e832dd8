import { statSync } from "node:fs";
import type { SiteFolder } from "@crawl/audit";
import { addressOf, isFile, parseAddress } from "../address.ts";
import { optionError } from "../errors.ts";
import type { SiteOptions } from "./options.ts";

/** The plugin that serves a site's pages from a folder, if its address names one. */
export async function folderOf({
  urls = [],
  baseUrl,
  cacheDir,
  writeSitemap,
}: SiteOptions): Promise<SiteFolder | undefined> {
  const given = [urls].flat().map(String);
  // A folder may be named like a site, as in `example.com`. Without `baseUrl`, such a name means the site.
  const dir = given.find((text) => isFile(text) && statSync(text).isDirectory() && (baseUrl || !parseAddress(text)));
  if (dir === undefined) {
    if (baseUrl)
      throw optionError(`--base-url is for a folder${given.length > 0 ? `, and there is none at ${given[0]}` : ""}.`);
    return undefined;
  }
  if (given.length > 1)
    throw optionError(`${dir} is a folder, which is a site by itself. Give no other address with it.`);
  if (cacheDir) throw optionError("A folder cannot be crawled with --cache, which would replay its earlier files.");
  if (writeSitemap !== undefined && !baseUrl)
    throw optionError("A folder's sitemap needs the address where the site will live. Give --base-url.");
  const { siteFolder } = await import("@crawl/audit");
  return siteFolder(dir, { baseUrl: baseUrl && addressOf(baseUrl), handler: "parse" });
}
