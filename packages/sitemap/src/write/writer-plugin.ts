import { existsSync } from "node:fs";
import { access, constants, mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Context, Extension, Page, Request, Result } from "@crawl/core";
import { MAX_LOC_LENGTH } from "../protocol.ts";
import { parseDate } from "../values/date.ts";
import { folderUrl, MAIN_FILE, writeSitemaps } from "./write.ts";

/** The options of `sitemapWriter`. */
export interface SitemapWriterOptions {
  /** The folder for `sitemap.xml`. */
  dir: string;
  /** Where the folder will be served. Only pages on its origin are listed. Default: the origin with most pages. */
  baseUrl?: string | URL;
  /** Whether the parts of an index are compressed. Default: false. */
  gzip?: boolean;
}

interface Listing {
  loc: string;
  lastmod?: string;
}

/** What the `robots` and `canonical` plugins add to a page. */
type JudgedPage = Page & { robots?: { noindex: boolean }; canonical?: string };

// Pages are stored twice under this prefix. `storage` says which pages this crawl reached. `lasting` has each page's
// listing, or null if it is not indexable, because an incremental crawl skips unchanged pages and must still list them.
const PAGE = "page ";
const BEGUN = "begun";
type Outcome = "seen" | "failed";

/**
 * Writes a sitemap of a crawl's indexable, canonical HTML pages when it ends. An unfinished crawl replaces no
 * sitemap. It needs the plugins `robots` and `canonical`, which read each page's noindex and canonical.
 *
 * ```ts
 * engine.use([robots(), canonical(), linkRules({ rules }), sitemapWriter({ dir: "public" })]);
 * ```
 */
export function sitemapWriter(options: SitemapWriterOptions): Extension {
  if (typeof options?.dir !== "string" || !options.dir)
    throw new TypeError("A sitemap needs a folder to be written in");
  if (options.baseUrl !== undefined) folderUrl(options.baseUrl);
  const note = ({ storage, keyOf }: Context, request: Request, outcome: Outcome): void =>
    storage.set(PAGE + keyOf({ url: request.sameAs ?? request.url }), outcome, request);
  return {
    name: "sitemap-writer",
    needs: ["robots", "canonical"],
    pagesOnly: true,
    async setup({ storage, resumed }) {
      await mkdir(options.dir, { recursive: true })
        .then(() => access(options.dir, constants.W_OK))
        .catch((cause: Error) =>
          Promise.reject(new Error(`Cannot write a sitemap in ${options.dir}: ${cause.message}`)),
        );
      if (!resumed) storage.set(BEGUN, true);
      else if (!(await storage.get(BEGUN)))
        throw new Error(
          "The stored crawl began without writing a sitemap, so this one would lack its earlier pages. Finish it without, or start afresh.",
        );
    },
    on: {
      page({ page }, context) {
        const { request } = page;
        if ((request.method ?? "GET") !== "GET") return;
        const url = request.sameAs ?? page.url;
        note(context, { ...request, url }, "seen");
        context.lasting.set(PAGE + context.keyOf({ url }), listingOf(page, url, context) ?? null, request);
      },
      skip: ({ request, satisfied }, context) => request && satisfied && note(context, request, "seen"),
      fail: ({ request, permanent }, context) => permanent || note(context, request, "failed"),
    },
    afterCrawl: (result, context) => write(options, result, context),
  };
}

/** `url` is the page's without tracking parameters and session ids, where those are known. */
function listingOf(page: JudgedPage, url: string, { keyOf }: Context): Listing | undefined {
  const { status, headers, robots, canonical, request } = page;
  const loc = url.replace(/#.*/, "");
  const isOwn = !canonical || keyOf({ url: canonical }) === keyOf({ url: loc });
  if (status !== 200 || robots?.noindex || !isOwn || !/html|^$/i.test(headers["content-type"] ?? "")) return undefined;
  return { loc, lastmod: request.meta.sitemap?.lastmod ?? parseDate(headers["last-modified"] ?? "") };
}

/** A page that failed for a temporary reason stays listed if an earlier crawl listed it. */
async function* listings({ storage, lasting }: Context): AsyncGenerator<[Listing | null | undefined, Outcome]> {
  for await (const [key, outcome] of storage.entries<Outcome>(PAGE)) yield [await lasting.get(key), outcome];
}

async function write({ dir, baseUrl, gzip }: SitemapWriterOptions, result: Result, context: Context): Promise<void> {
  if (result.reason === "already-finished") return;
  const { logger, storage, lasting } = context;
  const path = join(dir, MAIN_FILE);
  const exists = existsSync(path);
  const decline = (why: string): void =>
    logger.warn(`${path} was ${exists ? "left as it was" : "not written"}, since ${why}.`);
  if (!result.completed && (exists || !result.atLimit || result.failure))
    return decline(`the crawl did not finish (${result.reason})`);

  const origins = new Map<string, number>();
  let [listed, failed, unknown] = [0, 0, 0];
  for await (const [listing, outcome] of listings(context)) {
    if (listing === undefined) outcome === "failed" ? failed++ : unknown++;
    if (!listing) continue;
    const { origin } = new URL(listing.loc);
    origins.set(origin, (origins.get(origin) ?? 0) + 1);
    listed++;
  }
  const [largest] = [...origins].sort((a, b) => b[1] - a[1]);
  const origin = baseUrl ? new URL(baseUrl).origin : largest?.[0];
  if (unknown > 0) return decline(`${unknown} unchanged pages were last read when no sitemap was being written`);
  if (!origin || !origins.has(origin))
    return decline(`the crawl found no indexable page${origin ? ` on ${origin}` : ""}`);
  if (exists && failed > listed) return decline(`most pages failed (${failed})`);

  async function* entries(): AsyncGenerator<Listing> {
    for await (const [listing] of listings(context)) {
      if (listing?.loc.startsWith(`${origin}/`) && listing.loc.length <= MAX_LOC_LENGTH) yield listing;
    }
  }
  const { urls } = await writeSitemaps(entries(), dir, { baseUrl: baseUrl ?? origin, gzip });
  logger.info(`Wrote ${path}, with ${urls} ${urls === 1 ? "URL" : "URLs"}`);
  const lacks = [
    result.reason !== "completed" && `the pages beyond the limit (${result.reason})`,
    failed > 0 && `the pages that failed (${failed}) and those behind them`,
    result.stats.gaps > 0 && "what the site's unreadable sitemaps list",
    urls < listed && `the pages that are not on ${origin} or whose URLs are too long (${listed - urls})`,
  ].filter(Boolean);
  if (lacks.length > 0) logger.warn(`${path} lacks ${lacks.join("; ")}.`);
  else for await (const [key] of lasting.entries(PAGE)) if (!(await storage.get(key))) lasting.delete(key);
}
