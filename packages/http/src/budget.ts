import type { Request } from "@crawl/core";

/** A body up to this size never waits. */
const FREE_BYTES = 2 ** 20;
/** Decoded and parsed, a page takes several times its size. */
const BUDGET_BYTES = 64 * 2 ** 20;

/**
 * Limits the bytes of large pages that are in memory at once, from their download until they have been handled. The
 * page that came first may always go on, so one that is larger than the whole budget still arrives.
 */
export class Budget {
  /** By request, oldest first. */
  readonly #held = new Map<string, number>();
  #total = 0;
  #waiting: (() => void)[] = [];

  /** Notes that a request's body has grown to `bytes`. If it gives a promise, read no more until that resolves. */
  hold({ id, auxiliary }: Request, bytes: number): Promise<void> | undefined {
    // A page that holds the budget may be waiting for a side fetch, as a browser does for its scripts.
    if (bytes <= FREE_BYTES || auxiliary) return undefined;
    this.#total += bytes - (this.#held.get(id) ?? 0);
    this.#held.set(id, bytes);
    return this.#mustWait(id) ? this.#wait(id) : undefined;
  }

  free({ id }: Request): void {
    const bytes = this.#held.get(id);
    if (bytes === undefined) return;
    this.#total -= bytes;
    this.#held.delete(id);
    for (const wake of this.#waiting.splice(0)) wake();
  }

  #mustWait(id: string): boolean {
    return this.#total > BUDGET_BYTES && this.#held.has(id) && this.#held.keys().next().value !== id;
  }

  async #wait(id: string): Promise<void> {
    while (this.#mustWait(id)) await new Promise<void>((wake) => this.#waiting.push(wake));
  }
}
