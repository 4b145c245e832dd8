import type { Stats } from "../contract/result.ts";

type Total = Exclude<
  { [Name in keyof Stats]-?: Stats[Name] extends number | undefined ? Name : never }[keyof Stats],
  "queued" | "elapsedSeconds"
>;
type Breakdown = "failures" | "skipped" | "statuses" | "bytesByHost" | "counts";

const ELAPSED = "elapsedMs";

const zeros = (): Omit<Stats, "queued" | "elapsedSeconds"> => ({
  requests: 0,
  pages: 0,
  items: 0,
  failed: 0,
  failures: {},
  skipped: {},
  satisfied: 0,
  dropped: 0,
  rejected: 0,
  retries: 0,
  redirects: 0,
  warnings: 0,
  gaps: 0,
  statuses: {},
  bytes: 0,
  bytesByHost: {},
});

/**
 * The live stats, and the part of them that is not committed yet. A count such as `skipped.robots` is stored as
 * `skipped robots`.
 */
export class Counters {
  readonly stats: Stats;
  #uncommitted = new Map<string, number>();
  readonly #started = performance.now();
  #timedUntil = this.#started;
  #earlierMs = 0;

  #queue = { size: 0 };

  constructor() {
    this.stats = Object.defineProperties(zeros() as Stats, {
      queued: { enumerable: true, get: () => this.#queue.size },
      elapsedSeconds: {
        enumerable: true,
        get: () => Math.round(this.#earlierMs + performance.now() - this.#started) / 1000,
      },
    });
  }

  /** Takes `queued` from a queue from now on. */
  watch(queue: { readonly size: number }): void {
    this.#queue = queue;
  }

  add(name: Total, amount = 1): void {
    this.stats[name] = (this.stats[name] ?? 0) + amount;
    this.#note(name, amount);
  }

  addTo(group: Breakdown, key: string, amount = 1): void {
    if (group === "counts") this.stats.counts ??= {};
    const counts = this.stats[group] as Record<string, number>;
    counts[key] = amount + (Object.hasOwn(counts, key) ? (counts[key] as number) : 0);
    this.#note(`${group} ${key}`, amount);
  }

  /** Adds to the stats without committing the amount, for items that a resumed crawl would count again. */
  addUncommitted(name: "items" | "dropped", amount: number): void {
    this.stats[name] += amount;
  }

  /**
   * Returns what was counted since the last call. `timed` adds the elapsed time. Workers leave it out, since their
   * times overlap.
   */
  take(timed: boolean): Map<string, number> {
    const now = performance.now();
    if (timed) this.#note(ELAPSED, Math.round(now - this.#timedUntil));
    this.#timedUntil = now;
    const counts = this.#uncommitted;
    this.#uncommitted = new Map();
    return counts;
  }

  /** Starts again from the committed totals, keeping what was counted since. */
  restore(totals: ReadonlyMap<string, number>): void {
    const uncommitted = this.take(false);
    Object.assign(this.stats, zeros(), this.stats.counts && { counts: {} });
    delete this.stats.resources;
    for (const [name, amount] of totals) this.#replay(name, amount);
    this.#uncommitted.clear();
    for (const [name, amount] of uncommitted) this.#replay(name, amount);
  }

  snapshot(): Stats {
    return JSON.parse(JSON.stringify(this.stats));
  }

  #replay(name: string, amount: number): void {
    const space = name.indexOf(" ");
    if (name === ELAPSED) this.#earlierMs = amount;
    else if (space < 0) this.add(name as Total, amount);
    else this.addTo(name.slice(0, space) as Breakdown, name.slice(space + 1), amount);
  }

  #note(name: string, amount: number): void {
    if (amount) this.#uncommitted.set(name, (this.#uncommitted.get(name) ?? 0) + amount);
  }
}
