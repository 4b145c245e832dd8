import { types } from "node:util";
import type { Context, Harvest, Page, Request } from "@crawl/core";
import { promised } from "./download.ts";
import { keyOf } from "./downloader.ts";
import { idIn } from "./names.ts";

export const HANDLER = "files:items";
const COPY = "items ";
const DATE = "\0date";

/** A page's items as JSON, and the names that its files were expected to get. */
interface HeldItems {
  id: string;
  json: string;
  names: string[];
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
  readonly #pathOf: (id: string) => Promise<string | undefined>;
  /** Whether the queue is thrown away at a limit, so that the items in it must be given from a copy. */
  readonly #keepsCopies: boolean;

  constructor(context: Context, pathOf: (id: string) => Promise<string | undefined>, resumable: boolean) {
    this.#context = context;
    this.#pathOf = pathOf;
    this.#keepsCopies = !resumable && !context.shared;
  }

  async hold(page: Page, harvest: Harvest<Item>): Promise<void> {
    const names = [...(promised.get(page) ?? [])];
    const json = names.length > 0 && harvest.items.length > 0 && jsonOf(harvest.items);
    if (!json) return;
    const { add, capacity, storage } = this.#context;
    const { request } = page;
    const parcel: HeldItems = { id: request.id, json, names };
    harvest.items = [];
    // A page that is repeated after a kill may find its items given already.
    if (this.#keepsCopies && (await storage.get(COPY + parcel.id)) === undefined) storage.set(COPY + parcel.id, parcel);
    // Only downloads that are queued can hold the items back.
    await page.flush();
    const task = {
      url: page.url,
      key: COPY + parcel.id,
      handler: HANDLER,
      task: true,
      // A resource would lose the items that are over their quota, where any other request keeps them queued.
      resource: capacity.items === Infinity,
      priority: (request.priority ?? 0) + 1,
      // The last to be queued comes first, so that the list is gone through a few times rather than once for each file.
      after: names.map((name) => keyOf(idIn(name) ?? "")).reverse(),
      meta: { ...request.meta, link: undefined, parcel },
    };
    await add([task], request);
  }

  release({ request }: Page): Promise<Item[]> {
    const parcel = parcelOf(request);
    if (this.#keepsCopies) this.#context.storage.set(COPY + parcel.id, false, request);
    return this.#open(parcel);
  }

  /** The items that were still waiting when the crawl met a limit. */
  async *rest(): AsyncGenerator<Item> {
    const { capacity, stats, storage } = this.#context;
    let room = capacity.items - stats.items;
    for await (const [, parcel] of storage.entries<HeldItems | false>(COPY)) {
      for (const item of parcel ? await this.#open(parcel) : []) if (room-- > 0) yield item;
    }
  }

  async #open({ json, names }: HeldItems): Promise<Item[]> {
    const paths = new Map<unknown, string | null>(
      await Promise.all(names.map(async (name) => [name, (await this.#pathOf(idIn(name) ?? "")) ?? null] as const)),
    );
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
