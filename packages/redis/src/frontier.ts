import type { Commit, Frontier, FrontierSetup, Lease, Offer, Settlement, Shelf } from "@crawl/core";
import type { Redis } from "ioredis";
import { Connection } from "./connection.ts";
import { Gate, type Ticket } from "./gate.ts";
import { Leases, type TicketLease } from "./leases.ts";
import { digest, Offers } from "./offers.ts";
import { ReadCache } from "./read-cache.ts";
import { TicketQueue } from "./ticket-queue.ts";

interface Parts {
  connection: Connection;
  gate: Gate;
  job: { id: string; over: boolean };
  leaseMs: number;
  setup: FrontierSetup;
}

/** A frontier that several workers share. `script/script.ts` describes how it works, and what it stores. */
export class RedisFrontier implements Frontier {
  readonly durable = true;
  readonly sharedId: string;
  readonly over: boolean;
  readonly #connection: Connection;
  readonly #listener: Redis;
  readonly #gate: Gate;
  readonly #queue: TicketQueue;
  readonly #leases: Leases;
  readonly #offers: Offers;
  readonly #reads: ReadCache;
  readonly #leaseMs: number;
  /** Finished leases that wait for a commit, by request id. A worker that was cut off may hold one request twice. */
  readonly #settled = new Map<string, { lease: TicketLease; counted: boolean }[]>();
  /** Settles once all the tickets that the gate issued to this worker have been added to BullMQ. */
  #posting: Promise<unknown> = Promise.resolve();
  #postingError: unknown;
  #sweptAt = -Infinity;
  #interrupted = false;
  #wake = (): void => {};

  static async open(url: string, job: string, leaseMs: number, setup: FrontierSetup): Promise<Frontier> {
    const connection = new Connection(url, setup.warn);
    try {
      const onTickets = (tickets: Ticket[]): void => frontier.#post(tickets);
      const gate = new Gate(connection, { job, leaseMs, capacity: setup.capacity, onTickets });
      const frontier = new RedisFrontier({ connection, gate, job: await gate.join(), leaseMs, setup });
      // The script publishes on this channel when the last ticket has finished.
      await Promise.all([frontier.#listener.subscribe(`${gate.prefix}lull`), frontier.#queue.ready()]);
      return frontier;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  private constructor({ connection, gate, job, leaseMs, setup }: Parts) {
    this.over = job.over;
    this.sharedId = job.id;
    this.#connection = connection;
    this.#listener = connection.client
      .duplicate()
      .on("error", () => {})
      .on("message", () => this.#wake());
    this.#gate = gate;
    this.#queue = new TicketQueue(connection, gate.prefix, leaseMs);
    this.#leases = new Leases(gate, this.#queue, setup, leaseMs);
    this.#offers = new Offers(gate, setup.pace);
    this.#reads = new ReadCache(gate);
    this.#leaseMs = leaseMs;
  }

  get size(): number {
    return this.#gate.size;
  }

  add(offers: readonly Offer[]): Promise<boolean[]> {
    return this.#offers.add(offers);
  }

  async lease(): Promise<Lease | "dry" | "spent" | "interrupted"> {
    const gate = this.#gate;
    for (let wasIdle = false; !this.#interrupted; ) {
      if (this.#postingError) throw this.#postingError;
      const direct = this.#leases.claim();
      if (direct) return direct;
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      if (wasIdle || gate.open === 0 || performance.now() - this.#sweptAt > this.#leaseMs / 4) {
        this.#sweptAt = performance.now();
        await gate.call("sweep");
        if (gate.open === 0 && gate.behind) continue;
        if (gate.open === 0) return this.size === 0 ? "dry" : "spent";
      }
      const job = await this.#queue.next(woken);
      const lease = job && (await this.#leases.start(job));
      if (lease) return lease;
      wasIdle = !job;
    }
    this.#queue.stop();
    return "interrupted";
  }

  interrupt(): void {
    this.#interrupted = true;
    void this.#leases.giveBack(Infinity);
    this.#wake();
  }

  async release(lease: Lease, { unused, holdMs = 0 }: { unused: boolean; holdMs?: number }): Promise<void> {
    if (await this.#leases.release(lease as TicketLease, unused, holdMs)) this.#wake();
  }

  settle(lease: Lease, settlement: Settlement): Promise<void> | undefined {
    if (!("counted" in settlement)) return this.#leases.requeue(lease as TicketLease, settlement);
    const { id } = lease.request;
    this.#settled.set(id, [
      ...(this.#settled.get(id) ?? []),
      { lease: lease as TicketLease, counted: settlement.counted },
    ]);
    return undefined;
  }

  reserve = (lease: Lease, count: number): Promise<number> =>
    this.#gate.call("reserve", { id: (lease as TicketLease).ticket, count });
  claim = (key: string, owner: string): Promise<boolean> =>
    this.#gate.call("claim", { key: digest(key), owner: digest(owner) });
  disown = (key: string): Promise<void> => this.#gate.call("disown", { key: digest(key) });

  async commit({ finished, writes, counts }: Commit): Promise<void> {
    if (finished.length + writes.length + counts.size === 0) return;
    const done = finished.flatMap((id) => {
      const settled = this.#settled.get(id) ?? [];
      if (settled.length <= 1) this.#settled.delete(id);
      return settled.shift() ?? [];
    });
    const tickets = done.map(({ lease, counted }) => ({ id: lease.ticket, counted }));
    const committed = this.#gate.call("commit", { finished: tickets, writes, counts: [...counts] });
    await (writes.length > 0 ? this.#reads.duringWrite(committed) : committed);
    await Promise.all(done.map(({ lease }) => this.#leases.end(lease)));
  }

  read(shelf: Shelf, key: string): Promise<string | undefined> {
    return this.#reads.read(shelf, key);
  }

  async *scan(shelf: Shelf, prefix: string): AsyncIterable<[string, string]> {
    const match = `${prefix.replace(/[\\*?[\]]/g, "\\$&")}*`;
    // HSCAN may give a field twice.
    const given = new Set<string>();
    let cursor = "0";
    do {
      const [next, pairs] = await this.#gate.call<[string, string[]]>("scan", { shelf, cursor, match });
      cursor = next;
      for (let at = 0; at < pairs.length; at += 2) {
        const [key, value] = pairs.slice(at, at + 2) as [string, string];
        if (!given.has(key) && given.add(key)) yield [key, value];
      }
    } while (cursor !== "0");
  }

  async totals(): Promise<Map<string, number>> {
    const totals = await this.#connection.withRetries(() =>
      this.#connection.client.hgetall(`${this.#gate.prefix}totals`),
    );
    return new Map(Object.entries(totals).map(([name, total]) => [name, Number(total)]));
  }

  async close({ over }: { over: boolean }): Promise<{ resumable: boolean }> {
    try {
      this.#queue.stop();
      await this.#leases.close();
      await this.#posting;
      if (over && !this.over) await this.#gate.markOver();
    } finally {
      await this.#queue.close().catch(() => {});
      this.#listener.disconnect();
      this.#connection.close();
    }
    return { resumable: !over };
  }

  #post(tickets: Ticket[]): void {
    const confirm = (): Promise<void> => this.#gate.call("confirm", { ids: tickets.map(([id]) => id) });
    const posted = this.#queue.add(tickets).then(confirm);
    this.#posting = Promise.all([this.#posting, posted]).then(
      () => {},
      (error: unknown) => {
        this.#postingError = error;
        this.#wake();
      },
    );
  }
}
