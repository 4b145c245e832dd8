import type { Extension } from "@crawl/core";
import type { SuggestOptions as Examples, PageDescription, Selectors } from "@crawl/extract";
import { isHtml, type Source } from "@crawl/html";
import { optionError } from "./errors.ts";
import type { AnySpiderOptions } from "./job.ts";
import { type PageSource, scrape } from "./scrape.ts";

type Pages = string | URL | PageSource | readonly (string | URL | PageSource)[];
type Read = PageSource & Pick<Source, "parser">;

/** What `suggest` takes: the examples, and a spider's options for how the pages are fetched. */
export interface SuggestOptions extends Examples, AnySpiderOptions {}

/** Suggested selectors, with what they give and what else the first page offers. */
export interface Inspection extends PageDescription {
  selectors: Selectors;
  /** What the selectors give on each page, in the order of the pages. */
  pages: { url: string; items: Record<string, unknown>[] }[];
}

async function fetched(address: string | URL, options: AnySpiderOptions): Promise<PageSource> {
  let page: PageSource | undefined;
  const keep: Extension = {
    name: "suggest",
    pagesOnly: true,
    extract(given) {
      const { url, body, headers } = given;
      // The spider has set the charset, unless the page was rendered.
      const { charset } = given as Source;
      page ??= { url, body, charset, headers: { "content-type": String(headers["content-type"] ?? "") } };
    },
  };
  await scrape(address, { ...options, plugins: [keep, ...(options.plugins ?? [])] });
  if (!page) throw Object.assign(new Error(`${address} gave no page to read`), { code: "CRAWL_FAILED" });
  return page;
}

/** Fetches the pages one after another, as a person would open them. */
async function readPages(pages: Pages, { examples: _, ...options }: SuggestOptions): Promise<[Read, ...Read[]]> {
  const read: Read[] = [];
  for (const given of [pages].flat()) {
    const isSaved = typeof given === "object" && given !== null && "body" in given;
    if (isSaved && options.render)
      throw optionError("A saved file cannot be rendered. Give the page's address, or save it from a browser.");
    const page = isSaved ? { ...given, charset: options.charset ?? given.charset } : await fetched(given, options);
    const source = { ...page, parser: options.parser };
    // A saved page may start with anything, so only a server's word counts.
    if (!isSaved && !isHtml(source))
      throw optionError(`${page.url} is not HTML, and selectors are suggested only for HTML.`);
    read.push(source);
  }
  if (!read[0]) throw optionError("Give the address of a page to suggest selectors for.");
  return [read[0], ...read.slice(1)];
}

/**
 * Finds selectors for values that a page shows, to spread into `scrape` or `defineSite`. With no examples they are those
 * of its main records, or else of its structured data. Further pages test the choice.
 *
 * ```ts
 * const selectors = await suggest("example.com/teas", { examples: { name: "Aged pu-erh", price: 1299 } });
 * const { items } = await defineSite({ urls: "example.com", ...selectors }).start();
 * ```
 */
export async function suggest(pages: Pages, options: SuggestOptions = {}): Promise<Selectors> {
  const { suggestSelectors } = await import("@crawl/extract");
  return suggestSelectors(await readPages(pages, options), { examples: options.examples });
}

/** All that `crawl suggest` shows: the result of `suggest`, its items, and the first page's data and repeated groups. */
export async function inspectPages(pages: Pages, options: SuggestOptions = {}): Promise<Inspection> {
  const { describePage, suggestSelectors } = await import("@crawl/extract");
  const sources = await readPages(pages, options);
  const selectors = suggestSelectors(sources, { examples: options.examples });
  const reading = { ...selectors, parser: options.parser, logger: { debug() {}, info() {}, warn() {} } };
  const hasFields = Object.keys(selectors.fields).length > 0;
  const read = async (source: Read) => ({ url: source.url, items: hasFields ? await scrape(source, reading) : [] });
  return { selectors, pages: await Promise.all(sources.map(read)), ...describePage(sources[0]) };
}
