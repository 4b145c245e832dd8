import { randomUUID } from "node:crypto";
import { type Job, Queue, Worker } from "bullmq";
import type { Connection } from "./connection.ts";
import type { Ticket } from "./gate.ts";

const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true };

/**
 * Tickets as BullMQ jobs: it wakes workers, keeps delays, and takes back what a dead worker held. A step that fails
 * because a lock was lost is left at that, since the job comes round again and the gate knows what it is still for.
 */
export class Jobs {
  readonly #token = randomUUID();
  readonly #connection: Connection;
  readonly #queue: Queue;
  readonly #worker: Worker;
  readonly #held = new Set<string>();
  readonly #renewal: NodeJS.Timeout;
  #next: Promise<Job | undefined> | undefined;

  constructor(connection: Connection, prefix: string, leaseMs: number) {
    const { client } = connection;
    this.#connection = connection;
    const common = { connection: client as never, prefix: `${prefix}bull` };
    const ignore = (): void => {};
    this.#queue = new Queue("tickets", { ...common, streams: { events: { maxLen: 100 } } }).on("error", ignore);
    const timing = { lockDuration: leaseMs, stalledInterval: leaseMs / 4, maxStalledCount: 1000, runRetryDelay: 500 };
    this.#worker = new Worker("tickets", null, { ...common, ...timing }).on("error", ignore);
    this.#worker.startStalledCheckTimer().catch(ignore);
    this.#renewal = setInterval(() => {
      const ids = [...this.#held];
      if (ids.length > 0 && client.status === "ready")
        this.#worker
          .extendJobLocks(
            ids,
            ids.map(() => this.#token),
            leaseMs,
          )
          .catch(ignore);
    }, leaseMs / 4);
  }

  /** Closing BullMQ while it is still connecting would leave a connection behind. */
  async ready(): Promise<void> {
    await Promise.all([this.#queue.waitUntilReady(), this.#worker.waitUntilReady()]);
  }

  /** Adding a ticket twice is harmless. */
  async add(tickets: Ticket[]): Promise<void> {
    const jobs = tickets.map(([jobId, delay]) => ({ name: "ticket", data: 0, opts: { jobId, delay, ...JOB_OPTIONS } }));
    await this.#connection.patiently(() => this.#queue.addBulk(jobs));
  }

  /** Blocks for a few seconds at most. If `woken` comes first, the same wait is taken up by the next call. */
  async next(woken: Promise<unknown>): Promise<Job | undefined> {
    this.#next ??= this.#connection
      .patiently(() => this.#worker.getNextJob(this.#token))
      .then((job) => {
        if (job?.id) this.#held.add(job.id);
        return job;
      });
    const arrival = await Promise.race([this.#next.then((job) => ({ job })), woken.then(() => undefined)]);
    if (arrival) this.#next = undefined;
    return arrival?.job;
  }

  complete(job: Job): Promise<void> {
    return this.#end(job, () => job.moveToCompleted(0, this.#token, false));
  }

  delay(job: Job, waitMs: number): Promise<void> {
    return this.#end(job, () => job.moveToDelayed(Date.now() + waitMs, this.#token));
  }

  async promote(id: string): Promise<void> {
    await this.#queue
      .getJob(id)
      .then((job) => job?.promote())
      .catch(() => {});
  }

  /** Gives back a job that arrives after the last `next`. */
  stop(): void {
    this.#next?.then((job) => job && this.#end(job, () => job.moveToWait(this.#token))).catch(() => {});
    this.#next = undefined;
  }

  async close(): Promise<void> {
    clearInterval(this.#renewal);
    await Promise.all([this.#worker.close(true), this.#queue.close()]);
  }

  async #end(job: Job, move: () => Promise<unknown>): Promise<void> {
    this.#held.delete(job.id as string);
    await this.#connection.patiently(move).catch(() => {});
  }
}
