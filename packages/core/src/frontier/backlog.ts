import type { Offer, Queued, Tables } from "../contract/frontier.ts";
import { rankOf } from "../roles.ts";
import { Lanes } from "./lanes.ts";

/**
 * A value in the `seen` table says which request owns the key: OWN for the one queued under it, FREE for none, or else
 * a request's id.
 */
const OWN = "1";
const FREE = "0";
/** The prefix of a queue whose requests wait for a `precedes` group. No host name starts with it. */
const ASIDE = "/";

/** The requests that have not been leased yet, and the keys of all that ever were queued. */
export class Backlog {
  readonly lanes: Lanes;
  readonly #tables: Tables;
  readonly #onQueued: (host: string) => void;
  /** The number of unfinished requests in each `precedes` group. */
  readonly #groupSizes = new Map<string, number>();
  readonly #finishedMembers = new Set<string>();
  readonly #unsavedSkips = new Set<string>();

  constructor(tables: Tables, onQueued: (host: string) => void) {
    this.lanes = new Lanes(tables);
    this.#tables = tables;
    this.#onQueued = onQueued;
  }

  async load(): Promise<void> {
    for (const queue of await this.lanes.load()) if (!queue.startsWith(ASIDE)) this.#onQueued(queue);
    for await (const [, name] of this.#tables.scan("leaders", "")) this.#resizeGroup(name, 1);
  }

  has(key: string): boolean {
    return this.#tables.get("seen", key) !== undefined;
  }

  /**
   * Queues a request, sets it aside, or notes a skip. Returns whether it was new. `isReleased` is for one that had been
   * set aside.
   */
  offer(offer: Offer, isReleased = false): boolean {
    const tables = this.#tables;
    const key = "skipped" in offer ? offer.skipped : offer.request.id;
    if (this.has(key)) return false;
    if ("skipped" in offer) {
      if (offer.exclude) tables.put("seen", key, OWN);
      if (!tables.durable) return this.#noteOnce(key);
      const isNew = !this.#unsavedSkips.has(key) && tables.get("noted", key) === undefined;
      if (isNew) this.#unsavedSkips.add(key);
      return isNew;
    }
    const { request, host, after } = offer;
    const group = after?.find((name) => this.#groupSizes.has(name));
    if (group !== undefined) {
      const isNew = this.#noteOnce(`${ASIDE}${group} ${key}`) || isReleased;
      if (isNew) this.lanes.push(ASIDE + group, 0, JSON.stringify(offer));
      return isNew;
    }
    tables.put("seen", key, OWN);
    this.lanes.push(host, rankOf(request), JSON.stringify(request));
    if (request.precedes !== undefined) {
      tables.put("leaders", key, request.precedes);
      this.#resizeGroup(request.precedes, 1);
    }
    this.#onQueued(host);
    return true;
  }

  /** Marks a request as finished. Returns its `precedes` group once all the group's members have finished. */
  finish({ request: { id, precedes } }: Queued): string | undefined {
    if (precedes === undefined) return undefined;
    this.#finishedMembers.add(id);
    return this.#resizeGroup(precedes, -1) === 0 && this.#groupSizes.delete(precedes) ? precedes : undefined;
  }

  /** Queues up to `count` of the requests that were waiting for a group. Returns whether more may be left. */
  release(name: string, count: number): boolean {
    for (let left = count; left > 0; left--) {
      const json = this.#groupSizes.has(name) ? undefined : this.lanes.shift(ASIDE + name);
      if (!json) return false;
      this.offer(JSON.parse(json) as Offer, true);
    }
    return true;
  }

  /** Removes a committed request from its stored group. Until then, a resumed crawl would wait for it again. */
  forget(id: string): void {
    if (this.#finishedMembers.delete(id)) this.#tables.put("leaders", id, undefined);
  }

  /** Stores a skip, in the commit that stores its count. Until then, a resumed crawl would count it again. */
  saveSkip(key: string): void {
    this.#unsavedSkips.delete(key);
    this.#tables.put("noted", key, OWN);
  }

  claim(key: string, owner: string): boolean {
    const holder = this.#tables.get("seen", key) ?? FREE;
    if (holder === FREE) this.#tables.put("seen", key, owner);
    return holder === FREE || holder === owner || (holder === OWN && key === owner);
  }

  disown(key: string): void {
    if (this.#tables.get("seen", key) === OWN) this.#tables.put("seen", key, FREE);
  }

  #noteOnce(key: string): boolean {
    if (this.#tables.get("noted", key) !== undefined) return false;
    this.#tables.put("noted", key, OWN);
    return true;
  }

  #resizeGroup(name: string, change: number): number {
    const count = (this.#groupSizes.get(name) ?? 0) + change;
    this.#groupSizes.set(name, count);
    return count;
  }
}
