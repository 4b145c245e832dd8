import { type Extension, type Logger, provided } from "@crawl/core";
import type { DocumentSource } from "@crawl/documents";
import type { Source } from "@crawl/html";
import { defineSpider } from "@crawl/spider";
import { addressOf } from "./address.ts";
import { optionError } from "./errors.ts";
import type { ChunkOf, ItemOf, Shape } from "./items.ts";
import type { AnySpiderOptions } from "./job.ts";
import { documentsOf, suitsDocuments } from "./read/documents.ts";
import type { Extractor } from "./read/extractor-kinds.ts";
import { itemOf } from "./read/item.ts";
import { pageNotes } from "./read/page-notes.ts";
import { pageReader } from "./read/reader.ts";
import { type Fields, type ItemOptions, readsJsonBody, splitItemOptions } from "./read/spec.ts";

/** A page that you have already, such as a saved file. */
export interface PageSource extends Pick<Source, "body" | "charset"> {
  /** The address that it came from, which its links are resolved against. */
  url: string;
  /** Default: the type and the charset are told from the body. */
  headers?: Record<string, string>;
}

/** What `scrape` takes: how the page becomes items, and a spider's options for how it is fetched. */
export interface ScrapeOptions extends ItemOptions, AnySpiderOptions {}

const STDERR: Logger = { debug() {}, info() {}, warn: (message) => process.stderr.write(`warning: ${message}\n`) };

/** A stand-in URL for a saved page. The engine takes only http(s) addresses, and the page's own may be `file:`. */
const SAVED_PAGE_URL = "https://in-hand.invalid/";

const bytesOf = (body: PageSource["body"]): Uint8Array => (typeof body === "string" ? Buffer.from(body) : body);

/** Answers with the saved page in place of the network, so that plugins see it as they would a fetched one. */
const serveSavedPage = ({ url, body, headers = {} }: PageSource): Extension => ({
  name: "page-in-hand",
  stage: "guard",
  pagesOnly: true,
  fetch: async () => ({ url, status: 200, headers, body: bytesOf(body) }),
});

/** Fetches one page and gives its items, or throws the reason why it could not be had. */
async function fetchItems(options: AnySpiderOptions, logger: Logger): Promise<unknown[]> {
  let problem: Error | undefined;
  const note = (message: string, code: string, status?: number): void => {
    problem ??= Object.assign(new Error(message), { code, status });
  };
  const listener: Extension = {
    name: "scrape",
    pagesOnly: true,
    on: {
      skip: ({ url, reason }) =>
        note(
          `${url} was skipped: ${reason === "robots" ? "robots.txt disallows it (--no-robots)" : reason}`,
          "CRAWL_SKIPPED",
        ),
      fail: ({ url, reason, response }) => note(`${url} failed: ${reason}`, "CRAWL_FAILED", response?.status),
    },
  };
  const { items, failure, stats } = await defineSpider<unknown>({
    handleSignals: false,
    ...options,
    // The failure is thrown instead of being logged, and one page needs no summary.
    errorHandlers: { ...options.errorHandlers, scrape() {} },
    logger: { debug() {}, info() {}, warn: (...message) => logger.warn(...message) },
    plugins: [listener, ...(options.plugins ?? [])],
  }).start();
  options.signal?.throwIfAborted();
  if (failure) throw Object.assign(new Error(failure), { code: "CRAWL_FAILED" });
  if (problem && stats.pages === 0) throw problem;
  return [...items];
}

/**
 * Gives one page's items. It takes an address to fetch, or a saved page. It rejects if the page cannot be had, with
 * the reason.
 *
 * ```ts
 * const [kettle] = await scrape("example.com/kettle", { fields: { name: "h1", price: ".price::number" } });
 * ```
 */
export async function scrape<const Given extends Fields | undefined = undefined>(
  page: string | URL | PageSource,
  options: ScrapeOptions & { fields?: Given; chunks: number },
): Promise<ChunkOf<Given>[]>;
export async function scrape<
  const Given extends Fields | undefined = undefined,
  Each extends string | undefined = undefined,
  Markdown extends boolean | undefined = undefined,
  Kind extends Extractor | undefined = undefined,
>(
  page: string | URL | PageSource,
  options?: ScrapeOptions & Shape<Given, Each, Markdown, Kind>,
): Promise<ItemOf<Given, Each, Markdown, Kind>[]>;
export async function scrape(page: string | URL | PageSource, options: ScrapeOptions = {}): Promise<unknown[]> {
  const saved = typeof page === "object" && page !== null && "body" in page ? page : undefined;
  if (saved && options.render)
    throw optionError("A saved file cannot be rendered. Give the page's address, or save it from a browser.");
  const { spec, rest } = splitItemOptions({ ...options, charset: options.charset ?? saved?.charset });
  const { plugins = [], logger = STDERR } = rest;
  const read = await pageReader(spec, provided(plugins.flat(), "conversions"));
  const notes = pageNotes(spec, (message) => logger.warn(message));
  const documents =
    (options.documents ?? suitsDocuments(spec))
      ? documentsOf(spec, rest, (message) => logger.warn(message))
      : undefined;
  async function parse(source: Source & DocumentSource & Parameters<typeof itemOf>[0]): Promise<unknown[]> {
    const document = await documents?.read(source);
    const { content = document ?? { rows: [], warnings: [] } } = read(source, { content: !document, links: false });
    if (!document) notes.note(source, content);
    return [itemOf(saved ? { ...source, status: null } : source, content, spec)].flat();
  }
  const needsEngine = plugins.length > 0 || rest.schema || rest.output !== undefined;
  const charset = typeof saved?.body === "string" ? "utf-8" : spec.charset;
  if (saved && !needsEngine) {
    const source = { ...saved, body: bytesOf(saved.body), charset, status: null, request: { meta: {}, depth: 0 } };
    const items = await parse(source);
    notes.hooks.extract(source);
    notes.hooks.on.close();
    return items;
  }
  const noting = { name: "page-notes", ...notes.hooks };
  const url = saved ? SAVED_PAGE_URL : addressOf(String(page));
  const start = { url, markupOnly: !readsJsonBody(spec), errorHandler: "scrape" };
  const savedOptions = saved && {
    obeyRobots: false,
    login: undefined,
    charset,
    plugins: [noting, ...plugins, serveSavedPage(saved)],
  };
  const own = { plugins: [noting, documents?.plugin ?? [], ...plugins] };
  return fetchItems({ ...rest, ...own, ...savedOptions, startUrls: [start], handlers: { parse } }, logger);
}
