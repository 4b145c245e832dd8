import type { FrontierSetup, Lease, Queued, Request } from "@crawl/core";
import type { Job } from "bullmq";
import type { Gate } from "./gate.ts";
import type { Jobs } from "./jobs.ts";
import { entryOf } from "./offers.ts";

/** A request whose worker has died this often is failed. */
const MAX_DEATHS = 5;
/** How long a worker may keep a place on a host, before it goes through BullMQ to whichever worker is idle. */
const TURN_MS = 250;
/** A request that was handed on, and that this worker is too busy to begin, goes back after this long. */
const UNCLAIMED_MS = 100;
/** For this long afterwards, none is asked for. */
const BUSY_MS = 2000;

/** A lease with its ticket. It has no job if it was handed on. */
export type Held = Lease & { ticket: string; job: Job | undefined; turnEndsAt: number };

interface Started {
  host: string;
  request: string;
  deaths?: number;
}

/**
 * The tickets that this worker holds. BullMQ takes several round trips to pass one on, which is longer than a fast site
 * takes to answer. So the call that frees a place on a host also hands this worker the host's next request.
 */
export class Leases {
  readonly #gate: Gate;
  readonly #jobs: Jobs;
  readonly #setup: FrontierSetup;
  readonly #leaseMs: number;
  readonly #unclaimed: { lease: Held; timer: NodeJS.Timeout }[] = [];
  /** The tickets that were handed on. The gate takes them back unless they are renewed. */
  readonly #jobless = new Set<string>();
  readonly #renewal: NodeJS.Timeout;
  #givingBack: Promise<unknown> = Promise.resolve();
  #wantsFrom = 0;

  constructor(gate: Gate, jobs: Jobs, setup: FrontierSetup, leaseMs: number) {
    this.#gate = gate;
    this.#jobs = jobs;
    this.#setup = setup;
    this.#leaseMs = leaseMs;
    this.#renewal = setInterval(() => {
      if (this.#jobless.size > 0) gate.call("renew", { ids: [...this.#jobless] }).catch(() => {});
    }, leaseMs / 4);
  }

  /** Gives nothing if the job has to wait, or has no more to do. */
  async start(job: Job): Promise<Held | undefined> {
    const args = { id: job.id, jitterMs: (Math.random() * this.#leaseMs) / 5 };
    const start = await this.#gate.call<false | { waitMs: number } | Started>("start", args);
    if (!start) return void (await this.#jobs.complete(job));
    if ("waitMs" in start) return void (await this.#jobs.delay(job, start.waitMs));
    return heldOf(start, job.id as string, job, performance.now() + TURN_MS);
  }

  /** A request that was handed on, if any is waiting. */
  claim(): Held | undefined {
    const next = this.#unclaimed.shift();
    clearTimeout(next?.timer);
    return next?.lease;
  }

  /** Frees the lease's place, and tells whether there is now a request to claim. */
  async release({ ticket, host, turnEndsAt }: Held, unused: boolean, holdMs: number): Promise<boolean> {
    const now = performance.now();
    const wantsNext = now < turnEndsAt && now >= this.#wantsFrom;
    const args = { id: ticket, unused, holdMs: Math.ceil(holdMs), pace: this.#setup.pace(host), wantsNext };
    const { next, early } = await this.#gate.call<{ next?: Started & { id: string }; early?: string }>("release", args);
    if (next) {
      const timer = setTimeout(() => this.giveBack(BUSY_MS), UNCLAIMED_MS);
      this.#jobless.add(next.id);
      this.#unclaimed.push({ lease: heldOf(next, next.id, undefined, turnEndsAt), timer });
    }
    if (early) await this.#jobs.promote(early);
    return Boolean(next);
  }

  async requeue(lease: Held, { request, host, delayMs = 0 }: Queued & { delayMs?: number }): Promise<void> {
    const args = { id: lease.ticket, entry: entryOf({ request, host }), delayMs, pace: this.#setup.pace(host) };
    await this.#gate.call("requeue", args);
    await this.end(lease);
  }

  /** For a lease that the gate has been told the end of. */
  async end({ ticket, job }: Held): Promise<void> {
    if (job) await this.#jobs.complete(job);
    else this.#jobless.delete(ticket);
  }

  /** Puts back what was not claimed, and asks for no more for a while. If that fails, the tickets run out. */
  giveBack(forMs: number): Promise<unknown> {
    this.#wantsFrom = Math.max(this.#wantsFrom, performance.now() + forMs);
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

function heldOf(
  { host, request, deaths = 0 }: Started,
  ticket: string,
  job: Job | undefined,
  turnEndsAt: number,
): Held {
  return { ticket, job, turnEndsAt, host, request: JSON.parse(request) as Request, fatal: deaths >= MAX_DEATHS };
}
