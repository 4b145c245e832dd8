import type { Bus } from "../bus/bus.ts";
import type { Request } from "../contract/request.ts";
import type { Committer } from "./committer.ts";
import type { Counters } from "./counters.ts";

/** Items that have passed the `item` hooks, and how many did not. */
export interface Refined<Item> {
  items: Item[];
  dropped: number;
}

/** Passes items through the `item` hooks, counts them, and hands them to the committer. */
export class Delivery<Item> {
  readonly #bus: Bus<Item>;
  readonly #counters: Counters;
  readonly #committer: Committer<Item>;
  #overQuota = false;

  constructor(bus: Bus<Item>, counters: Counters, committer: Committer<Item>) {
    this.#bus = bus;
    this.#counters = counters;
    this.#committer = committer;
  }

  /** Whether the item limit has dropped an item. The crawl is then not complete, even if nothing is left to fetch. */
  get overQuota(): boolean {
    return this.#overQuota;
  }

  async refine(items: Item[], request?: Request): Promise<Refined<Item>> {
    const kept = await this.#bus.items(items, request);
    return { items: kept, dropped: items.length - kept.length };
  }

  /**
   * Hands the first `granted` items to the next commit, which also marks the request `id` as finished. The rest count
   * as dropped.
   */
  deliver(id: string | undefined, { items, dropped }: Refined<Item>, granted: number): void {
    const kept = granted < items.length ? items.slice(0, granted) : items;
    this.#overQuota ||= kept !== items;
    this.#counters.add("items", kept.length);
    this.#counters.add("dropped", dropped + items.length - kept.length);
    for (const item of kept) this.#bus.emit("item", { item });
    this.#committer.add(id, kept);
  }
}
