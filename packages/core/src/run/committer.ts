import type { Frontier } from "../contract/frontier.ts";
import type { Counters } from "./counters.ts";
import type { Ledger } from "./ledger.ts";
import type { Outputs } from "./outputs.ts";
import { storedItems } from "./withheld.ts";

/** A durable commit syncs files, so it takes more requests at a time; a kill repeats one interval of work. */
const DURABLE = { intervalMs: 250, groupSize: 2000 };
const VOLATILE = { intervalMs: 20, groupSize: 32 };

export const POSITIONS = "positions";

interface Parts<Item> {
  frontier: Frontier;
  outputs: Outputs<Item>;
  ledger: Ledger;
  counters: Counters;
  onRoom: () => void;
  onReject: (error: unknown) => void;
  onError: (error: unknown) => void;
}

/**
 * Commits finished requests in groups, one group at a time. The exporters first write and sync the group's items. Then
 * the requests are stored as finished, together with the exporters' positions. That order makes output exactly-once.
 */
export class Committer<Item> {
  readonly #parts: Parts<Item>;
  readonly #batching: typeof DURABLE;
  #finished: string[] = [];
  #items: Item[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #timer: NodeJS.Timeout | undefined;
  #broken = false;

  constructor(parts: Parts<Item>) {
    this.#parts = parts;
    this.#batching = parts.frontier.durable ? DURABLE : VOLATILE;
  }

  start(): void {
    this.#timer = setInterval(() => this.#waiting || this.commit(), this.#batching.intervalMs).unref();
  }

  /** The exporters are behind, so no more should be fetched. */
  get full(): boolean {
    return this.#finished.length >= this.#batching.groupSize;
  }

  add(id: string | undefined, items: readonly Item[]): void {
    if (id !== undefined) this.#finished.push(id);
    for (const item of items) this.#items.push(item);
    if (this.full && !this.#waiting) this.commit();
  }

  /** Never rejects: an error goes to `onError`, and nothing is committed after it. */
  commit(): Promise<void> {
    return this.between(async () => {
      try {
        if (!this.#broken) await this.#commitGroup();
      } catch (error) {
        this.#broken = true;
        this.#parts.onError(error);
      }
    });
  }

  /** Runs a task while no commit does, so that all it writes lands in one. */
  between<T>(task: () => Promise<T>): Promise<T> {
    this.#waiting++;
    const done = this.#queue.then(task);
    const next = (): void => {
      this.#waiting--;
      if (this.full && !this.#waiting && !this.#broken) this.commit();
    };
    this.#queue = done.then(next, next);
    return done;
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.commit();
  }

  async #commitGroup(): Promise<void> {
    const { frontier, outputs, ledger, counters, onRoom } = this.#parts;
    const [finished, items] = [this.#finished, this.#items];
    this.#finished = [];
    this.#items = [];
    frontier.beginCommit?.();
    const writes = ledger.take();
    const counts = counters.take(!frontier.sharedId);
    onRoom();
    if (items.length > 0 && (outputs.mustStoreItems || (outputs.copiesItems && frontier.durable)))
      writes.push(storedItems(items, outputs.mustStoreItems, this.#parts.onReject));
    if (items.length > 0) await outputs.write(items, outputs.mustStoreItems ? false : undefined);
    if (items.length > 0 && frontier.durable) {
      const positions = await outputs.sync();
      if (!frontier.sharedId) writes.push({ shelf: "crawl", key: POSITIONS, value: JSON.stringify(positions) });
    }
    await frontier.commit({ finished, writes, counts });
    ledger.committed();
    if (frontier.sharedId) counters.restore(await frontier.totals());
  }
}
