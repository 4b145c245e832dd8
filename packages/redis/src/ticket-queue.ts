import { randomUUID } from "node:crypto";
import { type Job, Queue, Worker } from "bullmq";
import type { Connection } from "./connection.ts";
import type { Ticket } from "./gate.ts";

const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true };

/**
 * Passes tickets to workers as BullMQ jobs. BullMQ wakes workers, keeps delays, and takes back what a dead worker held.
 * An error from a lost lock is ignored: BullMQ delivers that job again, and the gate then tells whether it is still needed.
 */
export class TicketQueue {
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
    await this.#connection.withRetries(() => this.#queue.addBulk(jobs));
  }

  /** Waits a few seconds at most for a job. If `woken` settles first it gives nothing, and the next call continues the wait. */
  async next(woken: Promise<unknown>): Promise<Job | undefined> {
    this.#next ??= this.#connection
      .withRetries(() => this.#worker.getNextJob(this.#token))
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
    await this.#connection.withRetries(move).catch(() => {});
  }
}
