import type { Shelf } from "@crawl/core";
import type { Gate } from "./gate.ts";

/** A reply of the script vouches for this long that nothing has been written since. */
const FRESH_MS = 20;
const MAX_KNOWN = 2000;

/**
 * Reads the shared storage. Each request reads its cookies, and the reply that started it has just told whether any
 * worker has written since the last read, so most reads need no round trip.
 */
export class Reads {
  readonly #gate: Gate;
  readonly #known = new Map<string, { value: string | undefined; revision: number }>();
  #writing = 0;

  constructor(gate: Gate) {
    this.#gate = gate;
  }

  async read(shelf: Shelf, key: string): Promise<string | undefined> {
    const name = `${shelf} ${key}`;
    const { revision, repliedAt } = this.#gate;
    const known = this.#known.get(name);
    const isFresh = this.#writing === 0 && performance.now() - repliedAt < FRESH_MS;
    if (isFresh && known?.revision === revision) return known.value;
    const found = await this.#gate.call<string | false>("read", { shelf, key });
    const value = found === false ? undefined : found;
    if (this.#known.size >= MAX_KNOWN) this.#known.clear();
    // Under the revision from before the call, as a write may have followed the read within it.
    this.#known.set(name, { value, revision });
    return value;
  }

  /** Until this worker's own write has landed, reads go to Redis behind it. */
  follow(write: Promise<unknown>): Promise<unknown> {
    this.#writing++;
    return write.finally(() => this.#writing--);
  }
}
