import type { Context, Stats } from "@crawl/core";
import type { Fields } from "../record.ts";
import type { Change } from "./changes.ts";

declare module "@crawl/core" {
  interface Events<Item> {
    /** A change that an incremental run has found, even if the run is then held. */
    change: { item: Record<string, unknown> };
  }
  interface Stats {
    /** How many items an incremental run found to be new, changed and gone. */
    changes?: Record<Change, number>;
  }
}

const COUNTS = "change-counts";
const STAGED = "staged ";

interface Counts {
  changes: NonNullable<Stats["changes"]>;
  /** How many of the table's items are gone, and the address of one. One gone page may have had many. */
  gone: { items: number; url?: string };
  /** How many batches are staged. */
  batches: number;
}

/** A run's changes. Call it with no `await` after the writes that they come from, so that both land in one commit. */
export class Feed {
  readonly #context: Context;
  counts: Counts = { changes: { new: 0, changed: 0, gone: 0 }, gone: { items: 0 }, batches: 0 };

  constructor(context: Context) {
    this.#context = context;
  }

  async load(): Promise<void> {
    this.counts = (await this.#context.storage.get<Counts>(COUNTS)) ?? this.counts;
  }

  get size(): number {
    return Object.values(this.counts.changes).reduce((sum, count) => sum + count);
  }

  /** Counts changes, and emits their event. The caller passes them on as items. */
  note(items: readonly Fields[]): void {
    for (const item of items) {
      this.counts.changes[item.change as Change]++;
      this.#context.emit("change", { item });
    }
    if (items.length > 0) this.save();
  }

  noteGone(items: number, url: unknown): void {
    this.counts.gone.items += items;
    if (typeof url === "string") this.counts.gone.url ??= url;
  }

  /** Keeps changes on disk until the run has been judged. */
  stage(items: readonly Fields[]): void {
    if (items.length > 0) this.#context.storage.set(STAGED + this.counts.batches++, items);
    this.note(items);
    this.save();
  }

  async *staged(): AsyncGenerator<Fields> {
    for (let batch = 0; batch < this.counts.batches; batch++)
      yield* (await this.#context.storage.get<Fields[]>(STAGED + batch)) ?? [];
  }

  save(): void {
    this.#context.storage.set(COUNTS, this.counts);
  }
}
