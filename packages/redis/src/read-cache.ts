import type { Shelf } from "@crawl/core";
import type { Gate } from "./gate.ts";

/** For this long after a reply, its revision is taken to be the current one. */
const FRESH_MS = 20;
const MAX_KNOWN = 2000;

/**
 * Caches reads of the shared storage, since every request reads its cookies. Each reply of the script has the storage's
 * revision, which goes up with every write. While that is the same, a cached value is still right.
 */
export class ReadCache {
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
    // It is cached under the revision from before the call, since the same call may have written after it read.
    this.#known.set(name, { value, revision });
    return value;
  }

  /** Bypasses the cache until this worker's own write has finished, so that reads see it. */
  duringWrite(write: Promise<unknown>): Promise<unknown> {
    this.#writing++;
    return write.finally(() => this.#writing--);
  }
}
