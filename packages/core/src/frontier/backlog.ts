import type { Offer, Queued, Tables } from "../contract/frontier.ts";
import { rankOf } from "../roles.ts";
import { Lanes } from "./lanes.ts";

/** In the `seen` table: the key belongs to its own request; to nobody; otherwise to the id that is stored. */
const OWN = "1";
const FREE = "0";
/** Starts the name of a queue of requests that are set aside. No host starts so. */
const ASIDE = "/";

/** The requests that have not been leased yet, and the keys of all that ever were queued. */
export class Backlog {
  readonly lanes: Lanes;
  readonly #tables: Tables;
  readonly #onQueued: (host: string) => void;
  /** For each name in a `precedes`, how many unfinished requests bear it. */
  readonly #leaders = new Map<string, number>();
  readonly #finishedLeaders = new Set<string>();
  readonly #unsavedSkips = new Set<string>();

  constructor(tables: Tables, onQueued: (host: string) => void) {
    this.lanes = new Lanes(tables);
    this.#tables = tables;
    this.#onQueued = onQueued;
  }

  async load(): Promise<void> {
    for (const queue of await this.lanes.load()) if (!queue.startsWith(ASIDE)) this.#onQueued(queue);
    for await (const [, name] of this.#tables.scan("leaders", "")) this.#lead(name, 1);
  }

  has(key: string): boolean {
    return this.#tables.get("seen", key) !== undefined;
  }

  offer(offer: Offer, isReleased = false): boolean {
    const tables = this.#tables;
    const key = "skipped" in offer ? offer.skipped : offer.request.id;
    if (this.has(key)) return false;
    if ("skipped" in offer) {
      if (offer.exclude) tables.put("seen", key, OWN);
      if (!tables.durable) return this.#firstTime(key);
      const isNew = !this.#unsavedSkips.has(key) && tables.get("noted", key) === undefined;
      if (isNew) this.#unsavedSkips.add(key);
      return isNew;
    }
    const { request, host, after } = offer;
    const leader = after?.find((name) => this.#leaders.has(name));
    if (leader !== undefined) {
      const isNew = this.#firstTime(`${ASIDE}${leader} ${key}`) || isReleased;
      if (isNew) this.lanes.push(ASIDE + leader, 0, JSON.stringify(offer));
      return isNew;
    }
    tables.put("seen", key, OWN);
    this.lanes.push(host, rankOf(request), JSON.stringify(request));
    if (request.precedes !== undefined) {
      tables.put("leaders", key, request.precedes);
      this.#lead(request.precedes, 1);
    }
    this.#onQueued(host);
    return true;
  }

  /** Notes that a request no longer leads. Gives its name if it was the last to bear it. */
  finish({ request: { id, precedes } }: Queued): string | undefined {
    if (precedes === undefined) return undefined;
    this.#finishedLeaders.add(id);
    return this.#lead(precedes, -1) === 0 && this.#leaders.delete(precedes) ? precedes : undefined;
  }

  /** Queues up to `count` of the requests that were set aside for a name, and tells whether more are ready. */
  release(name: string, count: number): boolean {
    for (let left = count; left > 0; left--) {
      const json = this.#leaders.has(name) ? undefined : this.lanes.shift(ASIDE + name);
      if (!json) return false;
      this.offer(JSON.parse(json) as Offer, true);
    }
    return true;
  }

  /** Until this is called, a finished request leads again if the crawl is resumed. */
  forget(id: string): void {
    if (this.#finishedLeaders.delete(id)) this.#tables.put("leaders", id, undefined);
  }

  /** Until this is called, a skip is new again if the crawl is resumed, as its count was not committed either. */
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

  #firstTime(key: string): boolean {
    if (this.#tables.get("noted", key) !== undefined) return false;
    this.#tables.put("noted", key, OWN);
    return true;
  }

  #lead(name: string, change: number): number {
    const count = (this.#leaders.get(name) ?? 0) + change;
    this.#leaders.set(name, count);
    return count;
  }
}
