import type { FrontierSetup, Lease, Queued, Request } from "@crawl/core";
import type { Job } from "bullmq";
import type { Gate } from "./gate.ts";
import { entryOf } from "./offers.ts";
import type { TicketQueue } from "./ticket-queue.ts";

/** A request whose worker has died this often is failed. */
const MAX_DEATHS = 5;
/** How long one worker may keep a host's slot by direct starts. Then the slot goes through BullMQ, to any idle worker. */
const TURN_MS = 250;
/** A direct request that this worker is too busy to begin goes back to its queue after this long. */
const UNCLAIMED_MS = 100;
/** The worker then asks for no direct requests for this long. */
const BUSY_MS = 2000;

/** A lease with its ticket. A direct one has no BullMQ job. */
export type TicketLease = Lease & { ticket: string; job: Job | undefined; turnEndsAt: number };

interface Started {
  host: string;
  request: string;
  deaths?: number;
}

/**
 * The tickets that this worker holds. BullMQ takes several round trips to pass one on, which is longer than a fast site
 * takes to answer. So the call that frees a host's slot also gives this worker the host's next request.
 * Such a request is called direct.
 */
export class Leases {
  readonly #gate: Gate;
  readonly #queue: TicketQueue;
  readonly #setup: FrontierSetup;
  readonly #leaseMs: number;
  readonly #unclaimed: { lease: TicketLease; timer: NodeJS.Timeout }[] = [];
  /** The ids of direct tickets. The gate takes them back unless they are renewed. */
  readonly #direct = new Set<string>();
  readonly #renewal: NodeJS.Timeout;
  #givingBack: Promise<unknown> = Promise.resolve();
  #noDirectUntil = 0;

  constructor(gate: Gate, queue: TicketQueue, setup: FrontierSetup, leaseMs: number) {
    this.#gate = gate;
    this.#queue = queue;
    this.#setup = setup;
    this.#leaseMs = leaseMs;
    this.#renewal = setInterval(() => {
      if (this.#direct.size > 0) gate.call("renew", { ids: [...this.#direct] }).catch(() => {});
    }, leaseMs / 4);
  }

  /** Starts a job's request. Gives nothing if it must wait for its host, or if its ticket is finished or replaced. */
  async start(job: Job): Promise<TicketLease | undefined> {
    const args = { id: job.id, jitterMs: (Math.random() * this.#leaseMs) / 5 };
    const start = await this.#gate.call<false | { waitMs: number } | Started>("start", args);
    if (!start) return void (await this.#queue.complete(job));
    if ("waitMs" in start) return void (await this.#queue.delay(job, start.waitMs));
    return leaseOf(start, job.id as string, job, performance.now() + TURN_MS);
  }

  /** Takes a direct request, if one is waiting. */
  claim(): TicketLease | undefined {
    const next = this.#unclaimed.shift();
    clearTimeout(next?.timer);
    return next?.lease;
  }

  /** Frees the lease's slot, and tells whether there is now a request to claim. */
  async release({ ticket, host, turnEndsAt }: TicketLease, unused: boolean, holdMs: number): Promise<boolean> {
    const now = performance.now();
    const wantsNext = now < turnEndsAt && now >= this.#noDirectUntil;
    const args = { id: ticket, unused, holdMs: Math.ceil(holdMs), pace: this.#setup.pace(host), wantsNext };
    const { next, early } = await this.#gate.call<{ next?: Started & { id: string }; early?: string }>("release", args);
    if (next) {
      const timer = setTimeout(() => this.giveBack(BUSY_MS), UNCLAIMED_MS);
      this.#direct.add(next.id);
      this.#unclaimed.push({ lease: leaseOf(next, next.id, undefined, turnEndsAt), timer });
    }
    if (early) await this.#queue.promote(early);
    return Boolean(next);
  }

  async requeue(lease: TicketLease, { request, host, delayMs = 0 }: Queued & { delayMs?: number }): Promise<void> {
    const args = { id: lease.ticket, entry: entryOf({ request, host }), delayMs, pace: this.#setup.pace(host) };
    await this.#gate.call("requeue", args);
    await this.end(lease);
  }

  /** Lets go of a lease's job or ticket. Call it once the gate knows that the request is finished or queued again. */
  async end({ ticket, job }: TicketLease): Promise<void> {
    if (job) await this.#queue.complete(job);
    else this.#direct.delete(ticket);
  }

  /** Requeues the unclaimed direct requests, and asks for none for `forMs`. If that fails, their tickets expire anyway. */
  giveBack(forMs: number): Promise<unknown> {
    this.#noDirectUntil = Math.max(this.#noDirectUntil, performance.now() + forMs);
    const returns = [this.#givingBack];
    for (let lease = this.claim(); lease; lease = this.claim()) returns.push(this.requeue(lease, lease));
    this.#givingBack = Promise.allSettled(returns).then(() => {});
    return this.#givingBack;
  }

  async close(): Promise<void> {
    clearInterval(this.#renewal);
    await this.giveBack(Infinity);
  }
}

function leaseOf(
  { host, request, deaths = 0 }: Started,
  ticket: string,
  job: Job | undefined,
  turnEndsAt: number,
): TicketLease {
  return { ticket, job, turnEndsAt, host, request: JSON.parse(request) as Request, fatal: deaths >= MAX_DEATHS };
}
