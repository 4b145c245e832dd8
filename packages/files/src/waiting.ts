import { types } from "node:util";
import type { Context, Harvest, Page, Request } from "@crawl/core";
import { type Paths, promised } from "./download.ts";
import { keyOf } from "./downloader.ts";
import { idIn } from "./names.ts";

export const HANDLER = "files:items";
const COPY = "items ";
const DATE = "\0date";

/** A page's items while they wait. It is stored in a task's `meta.parcel`. */
interface HeldItems {
  /** Of the page's request. */
  id: string;
  /** The page's key. Earlier releases did not store it. */
  page?: string;
  json: string;
  /** The provisional paths in the items. */
  names: string[];
}

interface WaitingOptions {
  resumable: boolean;
  pathOf: (id: string) => Promise<string | undefined>;
  /** Hears the paths that a page's items are given with. */
  onGiven: (pageKey: string, paths: Paths, during?: Request) => void;
}

const parcelOf = ({ meta }: Request): HeldItems => (meta as { parcel: HeldItems }).parcel;

function keepDates(this: Record<string, unknown>, key: string, value: unknown): unknown {
  return types.isDate(this[key]) ? { [DATE]: value } : value;
}

/**
 * Holds a page's items back until its files are finished, so that they name only files that exist. The items are
 * queued in a task that comes `after` the downloads, so they hold no slot, and survive a kill like any request.
 */
export class WaitingItems<Item> {
  readonly #context: Context;
  readonly #options: WaitingOptions;
  /** Whether the queue is thrown away at a limit, so that the items in it must be given from a copy. */
  readonly #keepsCopies: boolean;

  constructor(context: Context, options: WaitingOptions) {
    this.#context = context;
    this.#options = options;
    this.#keepsCopies = !options.resumable && !context.shared;
  }

  async hold(page: Page, harvest: Harvest<Item>): Promise<void> {
    const names = [...(promised.get(page) ?? [])];
    const json = names.length > 0 && harvest.items.length > 0 && jsonOf(harvest.items);
    if (!json) return;
    const { add, capacity, keyOf: pageKeyOf, storage } = this.#context;
    const { request } = page;
    const parcel: HeldItems = { id: request.id, page: pageKeyOf(request), json, names };
    harvest.items = [];
    // A page that is repeated after a kill must not store again the items that were already given.
    if (this.#keepsCopies && (await storage.get(COPY + parcel.id)) === undefined) storage.set(COPY + parcel.id, parcel);
    // Only downloads that are queued can hold the items back.
    await page.flush();
    const task = {
      url: page.url,
      key: COPY + parcel.id,
      handler: HANDLER,
      task: true,
      // A resource runs even past the limit on pages. But past one on items it would lose them, so then it is none.
      resource: capacity.items === Infinity,
      priority: (request.priority ?? 0) + 1,
      // Reversed, so that the task waits for the last file first and is not woken once for each file.
      after: names.map((name) => keyOf(idIn(name) ?? "")).reverse(),
      meta: { ...request.meta, link: undefined, parcel },
    };
    await add([task], request);
  }

  release({ request }: Page): Promise<Item[]> {
    const parcel = parcelOf(request);
    if (this.#keepsCopies) this.#context.storage.set(COPY + parcel.id, false, request);
    return this.#open(parcel, request);
  }

  /** The items that were still waiting when the crawl met a limit. */
  async *rest(): AsyncGenerator<Item> {
    const { capacity, stats, storage } = this.#context;
    let room = capacity.items - stats.items;
    for await (const [, parcel] of storage.entries<HeldItems | false>(COPY)) {
      for (const item of parcel ? await this.#open(parcel) : []) if (room-- > 0) yield item;
    }
  }

  async #open({ page, json, names }: HeldItems, during?: Request): Promise<Item[]> {
    const { pathOf, onGiven } = this.#options;
    const paths = new Map<unknown, string | null>(
      await Promise.all(names.map(async (name) => [name, (await pathOf(idIn(name) ?? "")) ?? null] as const)),
    );
    if (page !== undefined) onGiven(page, Object.fromEntries(paths), during);
    return JSON.parse(json, (_, value) => {
      if (paths.has(value)) return paths.get(value);
      return value?.[DATE] === undefined ? value : new Date(value[DATE] ?? Number.NaN);
    });
  }
}

/** Items that are not JSON go on at once, for the exporters to report. */
export function jsonOf(items: readonly unknown[]): string | undefined {
  try {
    return JSON.stringify(items, keepDates);
  } catch {
    return undefined;
  }
}
