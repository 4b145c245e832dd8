import { andThen } from "../awaitable.ts";
import type { Commit, Frontier, FrontierSetup, Lease, Offer, Settlement, Shelf, Tables } from "../contract/frontier.ts";
import type { Awaitable } from "../contract/page.ts";
import type { Request } from "../contract/request.ts";
import { countsAsPage, outlastsQuota, rankOf } from "../roles.ts";
import { Wakeup } from "../wakeup.ts";
import { Backlog } from "./backlog.ts";
import { type Open, Requeued } from "./requeued.ts";
import { Schedule, type Slot } from "./schedule.ts";

/** A request that was in flight at this many crashes runs alone, so that another crash can be blamed on it. */
const DEATHS_TO_RUN_ALONE = 2;
const DEATHS_TO_FAIL = 4;
/** A long list goes to disk in steps of this many requests, so that it never gathers in memory. */
const FLUSH_EVERY = 500;

/** A lease in progress, with its place on its host and the number of items that it has reserved. */
interface ActiveLease extends Open, Lease {
  slot: Slot;
  items: number;
}

type Setup = Pick<FrontierSetup, "pace" | "capacity">;

/**
 * The frontier of one process, on any tables. A leased request stays in the `open` table until `commit` removes it, so
 * after a kill it is leased again. All other changes may reach the disk at any flush, since repeating them is harmless.
 */
export class LocalFrontier implements Frontier {
  readonly durable: boolean;
  readonly over: boolean | undefined;
  readonly #tables: Tables;
  readonly #setup: Setup;
  readonly #schedule: Schedule;
  readonly #backlog: Backlog;
  readonly #requeued: Requeued;
  readonly #wakeup = new Wakeup();
  readonly #settled = new Map<string, { pages: number; items: number }>();
  readonly #totals = new Map<string, number>();
  readonly #used = { pages: 0, items: 0 };
  /** After a crash, each lease is stored before it is handed out, so that the next crash can be counted against it. */
  #lastRunDied = false;
  /** The keys of new skips: those for the next commit, and those for the one that has begun. */
  #skips: string[] = [];
  #committingSkips: string[] = [];
  #held = 0;
  #heldPages = 0;
  #heldResources = 0;
  #oneRunsAlone = false;
  #unflushed = 0;
  #running = false;
  #interrupted = false;

  static async open(tables: Tables, setup: Setup): Promise<Frontier> {
    const frontier = new LocalFrontier(tables, setup);
    await frontier.#backlog.load();
    for await (const [, json] of tables.scan("open", "")) frontier.#requeued.add(JSON.parse(json) as Open);
    for await (const [name, total] of tables.scan("totals", "")) frontier.#totals.set(name, Number(total));
    Object.assign(frontier.#used, frontier.#committedUse());
    frontier.#lastRunDied = tables.get("run", "running") !== undefined;
    return frontier;
  }

  private constructor(tables: Tables, setup: Setup) {
    const touch = (host: string): void => this.#schedule.touch(host);
    this.durable = tables.durable;
    this.over = tables.over;
    this.#tables = tables;
    this.#setup = setup;
    this.#backlog = new Backlog(tables, touch);
    this.#requeued = new Requeued(touch);
    this.#schedule = new Schedule(setup.pace, (host) => this.#priorityOf(host));
  }

  get size(): number {
    return this.#backlog.lanes.size + this.#requeued.size + this.#held;
  }

  add(offers: readonly Offer[]): Awaitable<boolean[]> {
    const { lanes } = this.#backlog;
    const before = lanes.size;
    const fresh = offers.map((offer) => this.#backlog.offer(offer));
    this.#wakeup.wake();
    if (!this.durable) return fresh;
    this.#unflushed += lanes.size - before;
    return andThen(this.#unflushed >= FLUSH_EVERY ? this.#flush(false) : undefined, () => {
      for (const [index, offer] of offers.entries())
        if (fresh[index] && "skipped" in offer) this.#skips.push(offer.skipped);
      return fresh;
    });
  }

  async lease(): Promise<Lease | "dry" | "spent" | "interrupted"> {
    while (!this.#interrupted) {
      if (this.size === 0) return "dry";
      const { pages, items } = this.#setup.capacity();
      const isSpent = this.#used.pages + this.#heldPages >= pages || this.#used.items >= items;
      const resources = this.#backlog.lanes.resourceCount + this.#requeued.resourceCount + this.#heldResources;
      if (isSpent && this.#heldPages + resources === 0) return "spent";
      const now = performance.now();
      this.#requeued.wake(now);
      const host = this.#schedule.next(now);
      const mayStart = host !== undefined && (!isSpent || this.#priorityOf(host) === Infinity);
      if (mayStart && !this.#mustWaitToRunAlone(host)) return this.#take(host, now);
      await this.#wakeup.wait(Math.min(this.#requeued.wakeAt, this.#schedule.wakeAt) - now);
    }
    return "interrupted";
  }

  interrupt(): void {
    this.#interrupted = true;
    this.#wakeup.wake();
  }

  release(lease: Lease, { unused, holdMs = 0 }: { unused: boolean; holdMs?: number }): void {
    this.#schedule.vacate((lease as ActiveLease).slot, unused, performance.now() + holdMs);
    this.#wakeup.wake();
  }

  settle(lease: Lease, settlement: Settlement): Promise<void> | undefined {
    const held = lease as ActiveLease;
    this.#held--;
    if (countsAsPage(held.request)) this.#heldPages--;
    if (outlastsQuota(held.request)) this.#heldResources--;
    this.#oneRunsAlone = false;
    if ("request" in settlement) {
      const { request, host, delayMs = 0 } = settlement;
      const open = { request, host, deaths: held.deaths, notBefore: delayMs && Date.now() + delayMs };
      this.#used.items -= held.items;
      this.#record(open, open.deaths);
      this.#requeued.add(open);
    } else {
      const pages = Number(settlement.counted);
      this.#used.pages += pages;
      this.#settled.set(held.request.id, { pages, items: held.items });
      if (this.#lastRunDied && !held.fatal) this.#record(held, 0);
      const name = this.#backlog.finish(held);
      if (name !== undefined && this.#backlog.release(name, FLUSH_EVERY)) return this.#releaseRest(name);
    }
    this.#wakeup.wake();
    return undefined;
  }

  reserve(lease: Lease, count: number): number {
    const granted = Math.max(0, Math.min(count, this.#setup.capacity().items - this.#used.items));
    (lease as ActiveLease).items += granted;
    this.#used.items += granted;
    return granted;
  }

  has = (key: string): boolean => this.#backlog.has(key);
  claim = (key: string, owner: string): boolean => this.#backlog.claim(key, owner);
  disown = (key: string): void => this.#backlog.disown(key);
  read = (shelf: Shelf, key: string): string | undefined => this.#tables.get(shelf, key);
  scan = (shelf: Shelf, prefix: string): AsyncIterable<[string, string]> => this.#tables.scan(shelf, prefix);
  totals = (): Map<string, number> => new Map(this.#totals);

  beginCommit(): void {
    this.#committingSkips = this.#committingSkips.concat(this.#skips);
    this.#skips = [];
  }

  commit({ finished, writes, counts }: Commit): Promise<void> {
    for (const key of this.#committingSkips.splice(0)) this.#backlog.saveSkip(key);
    const use = this.#committedUse();
    for (const id of finished) {
      const { pages = 0, items = 0 } = this.#settled.get(id) ?? {};
      this.#settled.delete(id);
      this.#backlog.forget(id);
      this.#tables.put("open", id, undefined);
      use.pages += pages;
      use.items += items;
    }
    this.#tables.put("run", "used", JSON.stringify(use));
    for (const { shelf, key, value } of writes) this.#tables.put(shelf, key, value);
    for (const [name, amount] of counts) {
      const total = (this.#totals.get(name) ?? 0) + amount;
      this.#totals.set(name, total);
      this.#tables.put("totals", name, String(total));
    }
    return this.#flush(true);
  }

  async close(end: Parameters<Frontier["close"]>[0]): ReturnType<Frontier["close"]> {
    if (this.#running) {
      this.#backlog.lanes.save();
      this.#tables.put("run", "running", undefined);
      // Nothing here is needed to resume, so a disk that refuses it loses nothing.
      await this.#tables.flush(false).catch(() => {});
    }
    return this.#tables.close(end);
  }

  async #releaseRest(name: string): Promise<void> {
    do await this.#flush(false);
    while (this.#backlog.release(name, FLUSH_EVERY));
    this.#wakeup.wake();
  }

  #priorityOf(host: string): number | undefined {
    const returned = this.#requeued.peek(host);
    const queued = this.#backlog.lanes.priorityOf(host);
    return returned ? Math.max(rankOf(returned.request), queued ?? -Infinity) : queued;
  }

  #mustWaitToRunAlone(host: string): boolean {
    return this.#oneRunsAlone || (this.#held > 0 && (this.#requeued.peek(host)?.deaths ?? 0) >= DEATHS_TO_RUN_ALONE);
  }

  #take(host: string, now: number): Awaitable<Lease> {
    const returned = this.#requeued.peek(host);
    // A requeued request goes before the host's backlog, unless the backlog has a resource and it is not one itself.
    const isOvertaken = returned && !outlastsQuota(returned.request) && this.#priorityOf(host) === Infinity;
    const { request, deaths } = (isOvertaken ? undefined : this.#requeued.shift(host)) ?? {
      request: JSON.parse(this.#backlog.lanes.shift(host) as string) as Request,
      deaths: 0,
    };
    const slot = this.#schedule.occupy(host, now);
    const held = { request, host, deaths, notBefore: 0, slot, items: 0, fatal: deaths >= DEATHS_TO_FAIL };
    this.#held++;
    if (countsAsPage(request)) this.#heldPages++;
    if (outlastsQuota(request)) this.#heldResources++;
    this.#oneRunsAlone = deaths >= DEATHS_TO_RUN_ALONE;
    this.#record(held, deaths + Number(this.#lastRunDied));
    return this.#lastRunDied ? this.#flush(false).then(() => held) : held;
  }

  #record({ request, host, notBefore }: Open, deaths: number): void {
    if (this.durable) this.#tables.put("open", request.id, JSON.stringify({ request, host, notBefore, deaths }));
  }

  #committedUse(): { pages: number; items: number } {
    return JSON.parse(this.#tables.get("run", "used") ?? '{"pages":0,"items":0}');
  }

  #flush(sync: boolean): Promise<void> {
    if (!this.#running) this.#tables.put("run", "running", "1");
    this.#running = true;
    this.#unflushed = 0;
    this.#backlog.lanes.save();
    return this.#tables.flush(sync);
  }
}
