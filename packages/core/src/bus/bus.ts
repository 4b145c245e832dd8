import { inTurn, mapError } from "../awaitable.ts";
import type { Capacity, Pace } from "../contract/frontier.ts";
import type { Awaitable, ErrorHandler, Fetched, Handler, Page, Skip } from "../contract/page.ts";
import type { Context, Events, Harvest, Hooks, Stage } from "../contract/plugin.ts";
import type { Request } from "../contract/request.ts";
import type { Result, Verdict } from "../contract/result.ts";
import { blame, crawlError, messageOf } from "../errors.ts";
import { countsAsPage } from "../roles.ts";
import { UNDECLARED_SKIPS } from "./released.ts";

/** One plugin's hooks, with the context that they are called with. */
export interface Member<Item> {
  name: string;
  hooks: Hooks<Item>;
  /**
   * Hooks that `setup` returned inherit this and the next two settings from their plugin, unless they set their own.
   */
  stage: Stage | undefined;
  pagesOnly: boolean;
  newLinksOnly: boolean;
  context: Context;
}

interface Entry<Hook> {
  name: string;
  hook: Hook;
  pagesOnly: boolean;
  context: Context;
}

/** The hooks that are kept as plain lists, and called in the plugins' order. */
const LIST_HOOKS = [
  ...(["beforeCrawl", "admit", "pace", "recover", "redo", "transform", "extract", "item"] as const),
  ...(["idle", "judge", "conclude", "afterCrawl"] as const),
];
type ListHook = (typeof LIST_HOOKS)[number];
type Lists<Item> = { [Name in ListHook]: Entry<NonNullable<Hooks<Item>[Name]>>[] };
type Listener = (event: unknown, context: Context) => unknown;

function capacityOf<Item>(all: readonly Hooks<Item>[]): Capacity {
  const least = (name: keyof Capacity, otherwise: number): number => {
    const answers = all.flatMap((hooks) => hooks.capacity?.[name] ?? []);
    return answers.length ? Math.min(...answers) : otherwise;
  };
  return {
    concurrency: least("concurrency", 32),
    perHost: least("perHost", 4),
    pages: least("pages", Infinity),
    items: least("items", Infinity),
  };
}

/** The hook lists of one run, built once, and the way each kind is called. */
export class Bus<Item> {
  readonly capacity: Capacity;
  /** The hooks of every plugin, in order. */
  readonly hooks: readonly Hooks<Item>[];
  /** Whether any plugin may want to see a link to a page that was queued before. */
  readonly watchesRepeats: boolean;
  readonly #lists: Lists<Item>;
  readonly skipReasons = new Map(Object.entries(UNDECLARED_SKIPS));
  readonly #listeners = new Map<string, Entry<Listener>[]>();
  readonly #handlers = new Map<string, Handler<Item>>();
  readonly #errorHandlers = new Map<string, ErrorHandler<Item>>();

  constructor(members: readonly Member<Item>[]) {
    const list = (key: ListHook): Entry<unknown>[] =>
      members.flatMap(({ name, hooks, pagesOnly, context }) =>
        hooks[key] ? { name, hook: bound(hooks[key], hooks), pagesOnly, context } : [],
      );
    this.hooks = members.map((member) => member.hooks);
    this.capacity = capacityOf(this.hooks);
    this.watchesRepeats = members.some(
      ({ hooks, newLinksOnly }) => !newLinksOnly && (hooks.admit ?? hooks.extract ?? hooks.on?.skip),
    );
    this.#lists = Object.fromEntries(LIST_HOOKS.map((key) => [key, list(key)])) as Lists<Item>;
    for (const { name, hooks, pagesOnly, context } of members) {
      register(this.#handlers, hooks.handlers, name, hooks);
      register(this.#errorHandlers, hooks.errorHandlers, name, hooks);
      for (const [reason, meaning] of Object.entries(hooks.skipReasons ?? {})) this.skipReasons.set(reason, meaning);
      for (const [event, hook] of Object.entries(hooks.on ?? {}) as [string, Listener | undefined][]) {
        const earlier = this.#listeners.get(event) ?? [];
        if (hook) this.#listeners.set(event, [...earlier, { name, hook: bound(hook, hooks), pagesOnly, context }]);
      }
    }
  }

  /** Start pages need no handler if a plugin takes their links. */
  get startHandler(): string | null {
    return this.#handlers.has("parse") || this.#lists.extract.length === 0 ? "parse" : null;
  }

  handler(name = "parse"): Handler<Item> {
    return this.#handlers.get(name) ?? unknown("handler", name, this.#handlers);
  }

  errorHandler(name: string): ErrorHandler<Item> {
    return this.#errorHandlers.get(name) ?? unknown("error handler", name, this.#errorHandlers);
  }

  checkHandlers({ handler, errorHandler }: { handler?: string | null; errorHandler?: string }): void {
    if (handler !== null) this.handler(handler);
    if (errorHandler !== undefined) this.errorHandler(errorHandler);
  }

  async beforeCrawl(): Promise<void> {
    for (const { name, hook, context } of this.#lists.beforeCrawl) {
      if (!context.signal.aborted) await attempt(name, "beforeCrawl", () => hook(context));
    }
  }

  /** Runs every `judge` hook. Returns the first failure, with the stats that all of them added. */
  async judge(result: Result): Promise<Verdict> {
    let { stats } = result;
    let refusal: Verdict | undefined;
    for (const { name, hook, context } of this.#lists.judge) {
      const verdict = await attempt(name, "judge", () => hook({ ...result, stats }, context));
      stats = { ...stats, ...verdict?.stats };
      if (verdict?.failure) refusal ??= verdict;
    }
    return { ...refusal, stats };
  }

  async *conclude(result: Result): AsyncGenerator<Item> {
    for (const { name, hook, context } of this.#lists.conclude) {
      try {
        yield* hook(result, context);
      } catch (error) {
        throw blame(name, "conclude", error);
      }
    }
  }

  async afterCrawl(result: Result): Promise<void> {
    for (const { name, hook, context } of this.#lists.afterCrawl) {
      await attempt(name, "afterCrawl", () => hook(result, context));
    }
  }

  /**
   * Runs the `admit` hooks. If a hook kept the URL's fragment, as for an app's route, the URL names a different page. A
   * later skip then carries the rewritten `request`, so that the right page is recorded as skipped.
   */
  admit(request: Request, page: Page | undefined): Request | (Skip & { request?: Request }) {
    let current = request;
    for (const { name, hook, pagesOnly, context } of this.#lists.admit) {
      if (pagesOnly && !countsAsPage(current)) continue;
      try {
        const answer = hook(current, page, context);
        if (answer && "skip" in answer) return current.url.includes("#") ? { ...answer, request: current } : answer;
        current = answer ?? current;
      } catch (error) {
        throw blame(name, "admit", error);
      }
    }
    return current;
  }

  async recover(error: unknown, request: Request): Promise<Fetched | undefined> {
    for (const { name, hook, context } of this.#lists.recover) {
      const answer = await attempt(name, "recover", () => hook(error, request, context));
      if (answer) return answer;
    }
    return undefined;
  }

  get mayRedo(): boolean {
    return this.#lists.redo.length > 0;
  }

  async redo(page: Page, draft: Harvest<Item>): Promise<boolean> {
    for (const { name, hook, context } of this.#lists.redo) {
      if (await attempt(name, "redo", () => hook(page, draft, context))) return true;
    }
    return false;
  }

  get transforms(): boolean {
    return this.#lists.transform.length > 0;
  }

  async transform(items: Item[], page: Page): Promise<{ kept: Item[]; dropped: Item[] }> {
    const dropped: Item[] = [];
    let kept = items;
    for (const { name, hook, context } of this.#lists.transform) {
      const made: (readonly Item[])[] = [];
      for (const item of kept) {
        const answer = await attempt(name, "transform", () => hook(item, page, context));
        const answers = answer === undefined ? [item] : ([answer].flat().filter((each) => each != null) as Item[]);
        if (answers.length === 0) dropped.push(item);
        made.push(answers);
      }
      kept = made.flat() as Item[];
    }
    return { kept, dropped };
  }

  extract(page: Page, harvest: Harvest<Item>): Awaitable<void> {
    return inTurn(this.#lists.extract, ({ name, hook, context }) =>
      mapError(
        () => hook(page, harvest, context),
        (error) => blame(name, "extract", error),
      ),
    );
  }

  get refinesItems(): boolean {
    return this.#lists.item.length > 0;
  }

  /** Gives the items that no hook dropped. */
  async items(items: Item[], request?: Request): Promise<Item[]> {
    let current = items;
    for (const { name, hook, context } of this.#lists.item) {
      const kept: Item[] = [];
      for (const item of current) {
        const answer = await attempt(name, "item", () => hook(item, context, request));
        if (answer !== null) kept.push((answer ?? item) as Item);
      }
      current = kept;
    }
    return current;
  }

  async idle(): Promise<Item[]> {
    let items: Item[] = [];
    for (const { name, hook, context } of this.#lists.idle) {
      items = items.concat((await attempt(name, "idle", () => hook(context))) ?? []);
    }
    return items;
  }

  pace(host: string): Pace {
    const pace = { perHost: this.capacity.perHost, delayMs: 0 };
    for (const { name, hook } of this.#lists.pace) {
      try {
        const { perHost = Infinity, delayMs = 0 } = hook(host) ?? {};
        pace.perHost = Math.max(1, Math.min(pace.perHost, perHost));
        pace.delayMs = Math.max(pace.delayMs, delayMs);
      } catch (error) {
        throw blame(name, "pace", error);
      }
    }
    return pace;
  }

  emit<Name extends keyof Events>(event: Name, payload: Events<Item>[Name]): void {
    for (const { name, hook, pagesOnly, context } of this.#listeners.get(event) ?? []) {
      const request = pagesOnly && (payload as { request?: Request }).request;
      if (request && !countsAsPage(request)) continue;
      try {
        (hook(payload, context) as Promise<unknown> | undefined)?.catch?.((error) => warn(context, name, event, error));
      } catch (error) {
        warn(context, name, event, error);
      }
    }
  }
}

const warn = ({ logger }: Context, plugin: string, event: string, error: unknown): void =>
  logger.warn(messageOf(blame(plugin, `on.${event}`, error)));

/** Calls a hook, naming it and its plugin in any error. */
export async function attempt<T>(plugin: string, hook: string, call: () => T): Promise<Awaited<T>> {
  try {
    return await call();
  } catch (error) {
    throw blame(plugin, hook, error);
  }
}

/** Binds a hook to the object that it was defined on, so that class-based plugins can use `this`. */
const bound = <Hook>(hook: Hook, owner: object): Hook => (typeof hook === "function" ? hook.bind(owner) : hook);

function register<T>(all: Map<string, T>, added: Record<string, T> | undefined, plugin: string, owner: object): void {
  for (const [name, handler] of Object.entries(added ?? {})) {
    if (all.has(name))
      throw crawlError("CRAWL_DUPLICATE_HANDLER", `Plugin "${plugin}" adds a second handler named "${name}".`);
    all.set(name, bound(handler, owner));
  }
}

function unknown(kind: string, name: string, known: Map<string, unknown>): never {
  const names = [...known.keys()].filter((each) => !each.includes(":")).join(", ") || "none";
  throw crawlError("CRAWL_UNKNOWN_HANDLER", `Unknown ${kind} "${name}". Those defined are: ${names}.`);
}
