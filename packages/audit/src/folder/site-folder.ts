import type { Extension, Page } from "@crawl/core";
import { pageRequest } from "../collect/follower.ts";
import { optionError } from "../errors.ts";
import { type Entry, listFolder } from "./files.ts";
import { StaticHost } from "./static-host.ts";

declare module "@crawl/core" {
  interface Provides {
    /** For a site that is read from disk, by its base URL: a function that gives the file behind a URL. */
    siteFiles?: Record<string, (url: string) => string | undefined>;
  }
}

/** A plugin, with the addresses that the crawl and the audit need. */
export interface SiteFolder extends Extension {
  /** Where the folder will live, ending in `/`. */
  baseUrl: string;
  /** Its index page or, if it has none, its first page. */
  startUrl: string;
}

/** RFC 2606 keeps this domain from ever existing, so no link on a page can mean it. */
export const NOWHERE = "https://site.invalid/";

interface FolderOptions {
  /** Where the folder will live. Default: `https://site.invalid/`. */
  baseUrl?: string;
  /** For a crawl that is no audit: the handler of the files that no link leads to. */
  handler?: string;
}

function baseOf(baseUrl: string): URL {
  const base = URL.parse(baseUrl);
  if (!base || !/^https?:$/.test(base.protocol) || base.search || base.hash || base.username || base.password)
    throw optionError(`The base URL must be like https://example.com/docs/, not "${baseUrl}".`);
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  return base;
}

function entriesOf(dir: string): Map<string, Entry> {
  try {
    return listFolder(dir);
  } catch (error) {
    throw optionError(`Cannot read the folder ${dir}: ${(error as Error).message}`);
  }
}

/**
 * Lets `audit` read a built site from its folder, as a static host would serve it, with no socket. The HTML files
 * that no link leads to are audited too. Nothing outside the folder is read.
 *
 * ```ts
 * const site = siteFolder("dist", { baseUrl: "https://example.com/docs/" });
 * await defineSpider({ startUrls: [site.startUrl], plugins: [site, audit({ root: site.baseUrl })] }).start();
 * ```
 */
export function siteFolder(dir: string, { baseUrl = NOWHERE, handler }: FolderOptions = {}): SiteFolder {
  const base = baseOf(baseUrl);
  const entries = entriesOf(dir);
  const host = new StaticHost(entries, base);
  const isPage = (name: string): boolean => /\.x?html?$/i.test(name) && !/(?:^|\/)\./.test(name);
  const pages = [...entries.keys()].filter((name) => isPage(name) && typeof entries.get(name) === "object").sort();
  const addressOf = (name: string): string => host.urlOf(name.replace(/(^|\/)index\.html$/, "$1"));
  const [first] = pages;
  if (first === undefined)
    throw optionError(`There is no HTML file in ${dir}. Give the folder that the site is built into.`);
  return {
    name: "site-folder",
    needs: handler === undefined ? ["audit"] : [],
    provides: { siteFiles: { [base.href]: (url) => host.fileAt(url) } },
    baseUrl: base.href,
    startUrl: pages.includes("index.html") || pages.includes("index.htm") ? base.href : addressOf(first),
    // The last stage before the HTTP transport, which answers every request that reaches it.
    stage: "render",
    async setup({ storage, add }) {
      /** By file, the first address that it was read at. */
      const read = new Map<string, string>();
      for await (const [name, url] of storage.entries<string>()) read.set(name, url);
      return {
        async fetch(request, next) {
          const [response, name] = host.answer(request) ?? [];
          if (!response) return next(request);
          if (name === undefined || request.auxiliary) return response;
          if (!read.has(name)) read.set(name, request.url);
          storage.set(name, read.get(name), request);
          return Object.assign(response, { firstUrl: read.get(name) });
        },
        // A file has several addresses, of which a sitemap that is being written should list one.
        extract(page: Page & { canonical?: string; firstUrl?: string }) {
          page.canonical ??= page.firstUrl;
        },
        // Files that nothing links to are queued last, so that the others are known by the address that their links use.
        async idle() {
          const unread = pages.filter((name) => !read.has(name));
          for (const name of unread) read.set(name, addressOf(name));
          const requestFor = handler === undefined ? pageRequest : (url: string) => ({ url, handler });
          await add(unread.map((name) => ({ ...requestFor(addressOf(name)), depth: 1 })));
        },
      };
    },
  };
}
