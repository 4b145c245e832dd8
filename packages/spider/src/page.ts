import type { Context, Handler, Logger, Page, Plugin, Request, RequestOptions, Target } from "@crawl/core";
import { type DownloadOptions, download } from "@crawl/files";
import {
  type Conversion,
  charsetOf,
  decode,
  type FormOptions,
  formRequest,
  isHtml,
  type JsonLdOptions,
  jsonLd,
  linkResolver,
  parseXml,
  type Selection,
  select,
  type ValueOf,
} from "@crawl/html";
import { fieldReader } from "./page-field.ts";

declare module "@crawl/core" {
  interface Provides {
    /** Conversions for fields, by the name that a selector writes after `::`. */
    conversions?: Record<string, Conversion>;
  }
}

type Address = Target | Selection | null | undefined;

/** What a spider's handler gets: the engine's page, with ways to read it. Nothing is parsed until it is asked for. */
export interface SpiderPage extends Page, Pick<Selection, "css" | "xpath"> {
  request: Request & { meta: Record<string, unknown> };
  /** The body, in the charset that a browser would pick. */
  text: () => string;
  json: <T = unknown>() => T;
  /** The objects in the page's JSON-LD scripts, or those of one `type`. */
  jsonLd: (options?: Omit<JsonLdOptions, "onWarning">) => ReturnType<typeof jsonLd>;
  /** The body as a namespace-aware XML document. */
  xml: () => ReturnType<typeof parseXml>;
  /** Makes an address absolute, as a browser does on this page. */
  resolve: { (href: string): string; (href: string | null | undefined): string | undefined };
  /** Also takes a selection of addresses, or of elements with an `href` or `src`, and resolves them as a browser does. */
  follow: (targets: Address | Iterable<Address>, options?: RequestOptions) => void;
  /**
   * Saves files in the spider's `files` folder. It takes what `follow` takes, and gives their paths inside the folder.
   * In this page's items, a path is replaced by the final one once the file is in, or becomes `null` if it failed.
   */
  download: {
    (target: Target | null | undefined, options?: DownloadOptions): string | null;
    (targets: Iterable<Address>, options?: DownloadOptions): (string | null)[];
  };
  /**
   * One value, by a selector as `--field` takes it: `page.field(".price::number")`. It is `null` if nothing matches.
   * With `all`, it is a list of every match.
   */
  field: {
    <const Selector extends string>(selector: Selector, options?: { all?: false }): ValueOf<Selector>;
    <const Selector extends string>(selector: Selector, options: { all: true }): ValueOf<Selector>[];
  };
  /** Adds to `stats.counts`, which the summary shows. It counts once, however often the page is repeated. */
  count: (label: string, amount?: number) => void;
  /**
   * Ends the handler, and has the page fetched again later, within `retries`. Its items and links are discarded. With no
   * retries left, the page fails for this reason.
   */
  retry: (reason?: string) => never;
  /** Sends a form as a browser would. `form` selects it, or anything in it. Default: the form that has the `fields`. */
  submit: (form?: string | Selection, options?: FormOptions & RequestOptions) => void;
}

const isSelection = (value: unknown): value is Selection => typeof (value as Partial<Selection>)?.getAll === "function";

/** An element's `href` or `src`, or the text of any other match. */
function addressOf(match: Selection): string | undefined {
  const value = match.attr("href") ?? match.attr("src") ?? match.get();
  return value?.startsWith("<") ? undefined : value;
}

function targetsOf(given: Address | Iterable<Address>, absolute: (url: string) => string): Target[] {
  if (given === undefined || given === null) return [];
  if (typeof given === "string") return [absolute(given)];
  if (isSelection(given)) return given.map(addressOf).flatMap((address) => targetsOf(address, absolute));
  if (typeof given === "object" && Symbol.iterator in given) {
    const targets: Target[] = [];
    for (const each of given) for (const target of targetsOf(each, absolute)) targets.push(target);
    return targets;
  }
  const { url } = given as { url?: unknown };
  const resolved = typeof url === "string" ? absolute(url) : undefined;
  return [resolved === undefined || resolved === url ? given : { ...given, url: resolved }];
}

/** The loggers, one for each run, that have warned of a charset. */
const warnedOfCharset = new WeakSet<Logger>();

function warnOfBadCharset(page: Page, logger: Logger): void {
  if (warnedOfCharset.has(logger) || !decode(page).includes("\uFFFD")) return;
  warnedOfCharset.add(logger);
  const advice = "If text looks wrong, name its charset with the charset option, or --charset.";
  logger.warn(`${page.url} has \uFFFD in its text when read as ${charsetOf(page)}. ${advice}`, {
    url: page.url,
  });
}

/** What a handler's page needs from the run that it is in. */
export interface PageTools extends Pick<Context, "logger" | "count"> {
  field: ReturnType<typeof fieldReader>;
}

export function pageTools(
  { logger, count }: Pick<Context, "logger" | "count">,
  conversions: Record<string, Conversion>,
): PageTools {
  return { logger, count, field: fieldReader(conversions, logger) };
}

function retry(reason = "The handler asked for the page again"): never {
  throw Object.assign(new Error(reason), { code: "CRAWL_RETRY" });
}

/** Adds to the page itself, so that its handler and the link rules share one decoding and one tree. */
export function spiderPage(page: Page, { logger, count, field }: PageTools): SpiderPage {
  const { follow } = page;
  let isCharsetChecked = false;
  let resolver: ((value: string) => URL | undefined) | undefined;
  function resolve(href: string): string {
    resolver ??= isHtml(page) ? linkResolver(page) : (value) => URL.parse(value, page.url) ?? undefined;
    return resolver(href)?.href ?? href;
  }
  const absolute = (url: string): string => (/^https?:\/\/[ -~]*$/.test(url) ? url : resolve(url));
  /**
   * Returns the page, and checks its charset the first time. Only pages that are read as text are checked, since an
   * image would always fail.
   */
  function read(): Page {
    if (!isCharsetChecked) warnOfBadCharset(page, logger);
    isCharsetChecked = true;
    return page;
  }
  const extras: Omit<SpiderPage, keyof Page> & Pick<SpiderPage, "follow"> = {
    css: (selector) => select(read()).css(selector),
    xpath: (expression, options) => select(read()).xpath(expression, options),
    text: () => decode(read()),
    json: () => JSON.parse(decode(read())),
    jsonLd: (options) =>
      jsonLd(page, { ...options, onWarning: ({ message }) => logger.warn(message, { url: page.url }) }),
    xml: () => parseXml(page),
    resolve: ((href) => (typeof href === "string" ? resolve(href) : undefined)) as SpiderPage["resolve"],
    follow: (targets, options) => follow(targetsOf(targets, absolute), options),
    download: ((given: Address | Iterable<Address>, options?: DownloadOptions) => {
      const paths = targetsOf(given, absolute).map((target) => download(page, target, options));
      return typeof given === "object" && given !== null && Symbol.iterator in given ? paths : (paths[0] ?? null);
    }) as SpiderPage["download"],
    field: ((selector: string, options?: { all?: boolean }) =>
      field(read(), selector, options?.all)) as SpiderPage["field"],
    count: (label, amount) => count(label, amount, page.request),
    retry,
    submit(form, { fields, click, ...options } = {}) {
      const request = formRequest(page, form, { fields, click });
      follow({ ...request, ...options, headers: { ...request.headers, ...options.headers } });
    },
  };
  return Object.assign(page, extras) as SpiderPage;
}

/** A spider's handlers as a plugin, each given a `SpiderPage`. */
export const pageHandlers = <Item>(handlers: Record<string, Handler<Item, SpiderPage>> = {}): Plugin<Item> => ({
  name: "handlers",
  setup(context) {
    const tools = pageTools(context, context.provided("conversions"));
    const entries = Object.entries(handlers).map(([name, handler]) => [
      name,
      (page: Page) => handler(spiderPage(page, tools)),
    ]);
    return { handlers: Object.fromEntries(entries) };
  },
});
