import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { EarlierPage } from "@crawl/audit";
import { parseSitemap } from "@crawl/sitemap";
import { parseAddress } from "../address.ts";
import { messageOf, optionError } from "../errors.ts";
import { readText } from "../input/input-file.ts";
import { addressedRows } from "../input/url-list.ts";
import { isWarc, warcPages } from "./before-warc.ts";

type Warn = (message: string) => void;

const YES = /^(?:true|yes|y|1|indexable)$/i;
const NO = /^(?:false|no|n|0|non-?indexable)$/i;

/** An index's sitemaps are read from beside it, since the old host is never asked. */
async function sitemapPages(path: string, text: string, warn: Warn, read = new Set([path])): Promise<EarlierPage[]> {
  const pages: EarlierPage[] = [];
  // The text is decoded already, whatever encoding it declares.
  const xml = text.replace(/^\s*<\?xml[^>]*>/, "");
  for await (const { kind, loc } of parseSitemap(xml, { url: path, onWarning: ({ message }) => warn(message) })) {
    if (kind === "page") {
      pages.push({ url: loc });
      continue;
    }
    const child = join(dirname(path), new URL(loc).pathname.replace(/.*\//, ""));
    if (!existsSync(child))
      throw new Error(`it is a sitemap index, and the old host is never asked. Save ${loc} beside it, as ${child}`);
    if (read.size < read.add(child).size)
      for (const page of await sitemapPages(child, await readText(child), warn, read)) pages.push(page);
  }
  return pages;
}

/** A status as "404", "HTTP 404 Not Found" or a spreadsheet's "4.04E+02"; `null` for no answer, `undefined` for other text. */
function statusOf(written: string): number | null | undefined {
  const text = written.normalize("NFKC");
  const code = Number(/^(?:HTTP )?(\d{3})(?: |$|,0+$)/i.exec(text)?.[1] ?? text);
  return code === 0 ? null : Number.isInteger(code) && code >= 100 ? code : undefined;
}

/** The columns of `--pages`, and their names in other crawlers' exports. */
function tablePages(path: string, text: string, warn: Warn): EarlierPage[] {
  const rows = [...addressedRows(text, path, warn)];
  const statuses = rows.map(({ cell }) => cell("statuscode", "httpstatus", "status") ?? "");
  // A column of other statuses, such as "Published", says nothing about the answers.
  const hasStatuses = statuses.some(statusOf);
  return rows.map(({ url, line, cell }, index) => {
    const indexable = cell("indexable", "indexability");
    if (indexable && !YES.test(indexable) && !NO.test(indexable))
      throw new Error(`line ${line} has "${indexable}" for indexable. Write true or false`);
    const status = hasStatuses ? statusOf(statuses[index] as string) : 200;
    if (status === undefined)
      warn(`Line ${line} of ${path} has "${statuses[index]}" for a status, so ${url} is taken to have answered.`);
    const type = cell("contenttype", "type");
    return {
      url,
      status,
      type: type?.includes("/") ? type.toLowerCase() : null,
      redirect: parseAddress(cell("redirect", "redirecturl") ?? ""),
      title: cell("title", "title1", "pagetitle"),
      indexable: !NO.test(indexable ?? ""),
    };
  });
}

async function pagesIn(path: string, warn: Warn): Promise<EarlierPage[]> {
  // A pipe can be read only once.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() && (await isWarc(path))) return warcPages(path, warn);
  const text = await readText(path);
  return /^\s*</.test(text) ? sitemapPages(path, text, warn) : tablePages(path, text, warn);
}

/** Reads the site's earlier addresses, by the file's content: a table of pages, a sitemap, a WARC or a list of URLs. */
export async function readBefore(path: string, warn: Warn): Promise<EarlierPage[]> {
  try {
    if (/^https?:\/\//i.test(path)) throw new Error("the old host is never asked. Save the file, and give its path");
    const pages = await pagesIn(path, warn);
    if (pages.length === 0)
      throw new Error("it has no web address. Give whole addresses, such as https://example.com/a");
    return pages;
  } catch (error) {
    throw optionError(`--before: cannot read ${path}: ${messageOf(error)}.`);
  }
}
