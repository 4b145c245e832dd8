import type { Exporter } from "./exporter.ts";
import type { Capacity, Frontier, FrontierSetup, Pace } from "./frontier.ts";
import type {
  Awaitable,
  ErrorHandler,
  Failure,
  Fetched,
  Handler,
  Nothing,
  Page,
  Requeue,
  Response,
  Skip,
  SkipMeaning,
} from "./page.ts";
import type { Request, RequestInit, Target } from "./request.ts";
import type { Result, Stats, Verdict } from "./result.ts";
import type { Route, Rule } from "./rule.ts";

/** What a message is about. `err` is what was thrown. */
export interface LogFields {
  url?: string;
  status?: number;
  plugin?: string;
  err?: unknown;
}

/**
 * Lets a number stand in for optional settings. `forEach` passes an index as the second argument, and
 * `problems.forEach(logger.warn)` must still compile.
 */
type OrIndex<Settings> = Settings & { valueOf?: unknown };

type Log = (message: string, fields?: OrIndex<LogFields>) => void;

export interface Logger {
  debug: Log;
  info: Log;
  warn: Log;
}

/** What plugins can listen to. Add your own by declaration merging, and send them with `context.emit`. */
export interface Events<Item = unknown> {
  /** Before the first request. `seeds` is a digest of the start URLs. */
  start: { resumed: boolean; seeds: string };
  /**
   * A URL that the user named: a start URL, or one added during `setup`. Only these earn trust. It is sent in every
   * run, perhaps more than once. A user name and password are taken out of the URL, and are given only here.
   */
  seed: { url: string; credentials?: { username: string; password: string } };
  /** A response from the network, whatever becomes of it. */
  response: { request: Request; response: Response };
  /** A redirect hop, a retry, or another request that was put back. */
  requeue: { request: Request } & Requeue;
  /** A page that was handled. */
  page: { page: Page };
  /** An item that passed the `item` hooks. */
  item: { item: Item };
  /** A URL that was left out. `request` is present if it had been queued. */
  skip: { url: string; reason: string; from: string | undefined; request?: Request } & SkipMeaning &
    Pick<Skip, "satisfied">;
  /** A URL that was given up on. */
  fail: Failure;
  /** A request is finished: handled, skipped or failed. What a listener stores now is committed along with it. */
  finish: { request: Request };
  /** A request is no longer in progress, whatever became of it. If it was put back, it will be in progress again. */
  done: { request: Request };
  /** A part of the site could not be discovered, so the crawl may miss pages. */
  gap: { url: string };
  /**
   * A document that lists pages, such as a sitemap, was requested (`read: false`) or has been read successfully (`read:
   * true`).
   */
  source: { url: string; read: boolean };
  /** The crawl is waiting for a host, and `reason` tells the user why. With no `reason`, the wait is over. */
  wait: { host: string; reason: string | undefined };
  close: Result;
}

/**
 * What plugins can offer one another: for each kind, a table of things by name. The package that reads a kind declares
 * it, by declaration merging.
 */
// biome-ignore lint/suspicious/noEmptyInterface: other packages add the kinds
export interface Provides {}

/** A plugin's own keys. Values are JSON; a write is visible at once and becomes durable with a commit. */
export interface Storage {
  get: <T>(key: string) => Promise<T | undefined>;
  /** With `during`, the write waits for that request, and is committed with its items or not at all. */
  set: (key: string, value: unknown, during?: Request) => void;
  delete: (key: string, during?: Request) => void;
  /** In no set order. */
  entries: <T>(prefix?: string) => AsyncIterable<[key: string, value: T]>;
}

/** What the engine gives a plugin for one run. */
export interface Context {
  /** Warnings are counted in the stats. The plugin's name is added to the fields. */
  readonly logger: Logger;
  readonly stats: Readonly<Stats>;
  /** The strictest of all plugins' capacities. Those returned from a `setup` show only after the set-up. */
  readonly capacity: Readonly<Capacity>;
  /** Whether this run continues an earlier one. */
  readonly resumed: boolean;
  /** Whether other workers share the crawl, and so may change the storage at any time. */
  readonly shared: boolean;
  /** Aborts when requests in flight are to be abandoned. */
  readonly signal: AbortSignal;
  /** Kept until the crawl is over. */
  readonly storage: Storage;
  /** Kept for later crawls with the same state folder. */
  readonly lasting: Storage;
  /**
   * Queues requests, as if `parent` had followed them. During `setup` they are seeds, and a resumed crawl does not
   * queue them again.
   */
  add: (targets: Target | readonly Target[], parent?: Request) => Promise<void>;
  /**
   * Fetches at once, outside the queue. It skips the `guard` stage, follows redirects by itself, and is not retried.
   */
  fetch: (request: RequestInit) => Promise<Response>;
  emit: <Name extends keyof Events>(name: Name, event: Events[Name]) => void;
  /** Adds to `stats.counts`, which the summary shows. With `during`, it counts only when that request finishes. */
  count: (label: string, amount?: number, during?: Request) => void;
  /**
   * Ends the run at a limit; or, with a `failure` to tell the user, as failed, so that no output is published.
   * Requests in flight go back to the queue.
   */
  stop: (reason: string, how?: OrIndex<{ failure?: string }>) => void;
  /** Everything of one kind that the run's plugins provide. What a `setup` returns shows only after the set-up. */
  provided: <Kind extends keyof Provides>(kind: Kind) => NonNullable<Provides[Kind]>;
  /** Commits the writes so far, so that a long `judge`, `conclude` or `afterCrawl` does not keep them all in memory. */
  commit: () => Promise<void>;
  /** A request's de-duplication key. */
  keyOf: (request: RequestInit) => string;
  /** Compiles a rule. A bad pattern or an unknown handler is an error before the first request. */
  route: (rule: Rule) => Route;
}

/** The layers of the `fetch` onion, outermost first. Within one, plugins nest in the order of `use`. */
export type Stage = "guard" | "flow" | "prepare" | "cache" | "pace" | "render" | "transport";

export type Next = (request: Request) => Promise<Fetched>;

/** What a page has produced so far. `items` may be changed in place. */
export interface Harvest<Item> {
  items: Item[];
  /** Add to it for items that are taken out as bad, and they are counted as dropped. */
  dropped?: number;
  /** What was followed and admitted, with absolute URLs. */
  readonly links: readonly RequestInit[];
  /** The handler threw. Its items are lost, but links still count, so the pages behind this one are reached. */
  readonly failed: boolean;
  /** If `transform` hooks dropped items: those, and the items that the hooks left. */
  readonly transformed?: { dropped: readonly Item[]; kept: readonly Item[] };
  /** Takes back one of the `links`, unless the handler has flushed it to the frontier already. */
  readonly unfollow?: (link: RequestInit) => void;
}

export interface Hooks<Item = unknown> {
  /** Named handlers of the plugin's own. */
  handlers?: Record<string, Handler<Item>>;
  errorHandlers?: Record<string, ErrorHandler<Item>>;
  /** What the plugin's reasons for skipping mean. */
  skipReasons?: Record<string, SkipMeaning>;
  /** Things for other plugins to use, such as output formats. Of two with one name, the later plugin's counts. */
  provides?: Partial<Provides>;
  /** `admit`, `fetch` and the listeners then hear of no request that is `auxiliary`, such as a sitemap or a file. */
  pagesOnly?: boolean;
  /**
   * Its `admit` and `extract` hooks and its `skip` listener need not see a link to a page that was queued before. If all
   * plugins that have those say so, such links are only counted, which makes a crawl faster. Default: false.
   */
  newLinksOnly?: boolean;
  /**
   * Holds back all items until the `judge` hooks have passed the run. Exporters that have no `publish` get them only
   * then, and a pause publishes nothing.
   */
  withhold?: boolean;
  /** Copies the items to the crawl's state, so that a run which a `judge` hook held can be published with no new crawl. */
  copyItems?: boolean;
  /** In order, when a run completes or meets a limit, before anything is published. The first `failure` stands. */
  judge?: (result: Result, context: Context) => Awaitable<Verdict | Nothing>;
  /** In order, in every run, after the set-up. No queued request starts until it is done; an error fails the run. */
  beforeCrawl?: (context: Context) => unknown;
  /**
   * In order, when a run completes or meets a limit, before the outputs are published. Its items sum up the whole
   * crawl so far, so a crawl that goes on later discards them and concludes afresh.
   */
  conclude?: (result: Result, context: Context) => Iterable<Item> | AsyncIterable<Item>;
  /** In order, after the outputs are published. The state is cleared only if it succeeds. */
  afterCrawl?: (result: Result, context: Context) => unknown;
  /** Synchronous waterfall, for each new request and redirect hop, before de-duplication. `page` followed it. */
  admit?: (request: Request, page: Page | undefined, context: Context) => Request | Skip | Nothing;
  /** The layer of `fetch`. Default: `prepare`. */
  stage?: Stage;
  /** Onion. Leave the request you were given unchanged, and pass a copy to `next`. */
  fetch?: (request: Request, next: Next, context: Context) => Promise<Fetched>;
  /** First answer wins, when fetching or reading a streamed body throws. */
  recover?: (error: unknown, request: Request, context: Context) => Awaitable<Fetched | Nothing>;
  /**
   * Called for each page, straight after its handler, until one hook returns `true`. That discards the `draft`, and all
   * that was counted or stored `during` the request. The request then goes through the `fetch` hooks and the handler
   * again, at once. That second fetch is not paced, so the plugin's own `fetch` hook should answer it, for example with
   * a rendered copy of the page.
   */
  redo?: (
    page: Page,
    draft: { readonly items: readonly unknown[] } & Pick<Harvest<never>, "links" | "failed">,
    context: Context,
  ) => Awaitable<boolean | Nothing>;
  /**
   * Asynchronous waterfall, for each item that a page's handler gives, before any `extract` hook sees it. Return an item
   * or a list of them to replace it, `null` to drop it, or nothing to keep it.
   */
  transform?: (item: Item, page: Page, context: Context) => Awaitable<Item | readonly Item[] | null | Nothing>;
  /** In order, for each page, after its handler and the `transform` hooks. */
  extract?: (page: Page, harvest: Harvest<Item>, context: Context) => Awaitable<void>;
  /**
   * Asynchronous waterfall. Return another item to replace it, or `null` to drop it. Items from `idle` or `conclude`
   * have no `request`.
   */
  item?: (item: Item, context: Context, request?: Request) => Awaitable<Item | null | Nothing>;
  /** In order, when the queue runs dry; and again if any of them added requests or returned items. */
  idle?: (context: Context) => Awaitable<Item[] | Nothing>;
  /** Synchronous; the strictest answer wins. Default: the capacity's `perHost`, and no delay. */
  pace?: (host: string) => Partial<Pace> | undefined;
  /** The strictest wins. Default: 32 requests at once, 4 to a host, and no quota. */
  capacity?: Partial<Capacity>;
  exporter?: Exporter<Item>;
  /** Synchronous events. A listener that throws causes a warning. */
  on?: { [Name in keyof Events]?: (event: Events<Item>[Name], context: Context) => void };
  /** In reverse order, however the run ends. */
  dispose?: () => unknown;
}

/**
 * A plain named object. Hooks that need state are returned from `setup`, so that each run has its own.
 *
 * ```ts
 * const noDrafts: Extension = { name: "no-drafts", admit: ({ url }) => (url.includes("/draft/") ? { skip: "draft" } : undefined) };
 * ```
 */
export interface Plugin<Item = unknown> extends Hooks<Item> {
  name: string;
  /** The version of the bus that it was written for. Default: 1. */
  apiVersion?: number;
  /** The names of plugins that must be present too. */
  needs?: readonly string[];
  /** The names of the request options that it adds, which are then not warned of as unknown. */
  requestOptions?: readonly string[];
  /** In order, once for each run. If it fetches, the plugins after it are set up first. */
  setup?: (context: Context) => Awaitable<Hooks<Item> | Nothing>;
  /** Replaces the in-memory frontier. */
  frontier?: (setup: FrontierSetup) => Promise<Frontier>;
}

/** A plugin that neither reads nor makes items, and so fits any engine. */
export type Extension = Omit<Plugin, ItemHook | "setup"> &
  ItemFreeHooks & { setup?: (context: Context) => Awaitable<ItemFreeHooks | Nothing> };

type ItemHook = "handlers" | "errorHandlers" | "transform" | "item" | "idle" | "extract" | "conclude";
type ItemFreeHooks = Omit<Hooks, ItemHook> & {
  handlers?: Record<string, Handler<never>>;
  errorHandlers?: Record<string, ErrorHandler<never>>;
  extract?: (page: Page, harvest: Omit<Harvest<never>, "items" | "transformed">, context: Context) => Awaitable<void>;
  idle?: (context: Context) => Awaitable<Nothing>;
};
