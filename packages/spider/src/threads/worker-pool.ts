import type { Worker } from "node:worker_threads";

/** The most jobs that may wait for one thread. When all threads have this many, the main thread takes the next. */
const BACKLOG = 24;

interface Thread<Answer> {
  worker: Worker;
  waiting: Map<number, (answer: Answer | undefined) => void>;
}

/** What a pool tells of its workers. */
export interface PoolListeners {
  /** A worker sent something that answers no job. */
  onMessage?: (message: unknown) => void;
  /** A worker ended before the pool was closed. */
  onDeath?: (cause: string) => void;
}

/**
 * Shares jobs among worker threads. A worker gets `[id, job]` and replies with `[id, answer]`. No job is lost: one that
 * no worker has room for, or whose worker dies, gives `undefined`, and the caller then does it itself.
 */
export class WorkerPool<Job, Answer> {
  readonly #threads = new Set<Thread<Answer>>();
  readonly #listeners: PoolListeners;
  #jobs = 0;

  constructor(listeners: PoolListeners = {}) {
    this.#listeners = listeners;
  }

  add(worker: Worker): void {
    const thread: Thread<Answer> = { worker, waiting: new Map() };
    let cause = "it exited";
    this.#threads.add(thread);
    worker
      .on("message", (message: unknown) => {
        if (!Array.isArray(message)) return this.#listeners.onMessage?.(message);
        const [id, answer] = message as [number, Answer];
        thread.waiting.get(id)?.(answer);
        thread.waiting.delete(id);
      })
      .on("error", (error) => {
        cause = error?.message ?? String(error);
      })
      .on("exit", () => {
        if (!this.#threads.delete(thread)) return;
        this.#listeners.onDeath?.(cause);
        for (const resolve of thread.waiting.values()) resolve(undefined);
      });
  }

  /** Gives a job to the least busy worker. `jobWith` gets a copy of `bytes`, which is moved to the thread. */
  run(bytes: Uint8Array, jobWith: (buffer: ArrayBuffer) => Job): Promise<Answer | undefined> | undefined {
    let best: Thread<Answer> | undefined;
    for (const thread of this.#threads) if (thread.waiting.size < (best?.waiting.size ?? BACKLOG)) best = thread;
    if (!best) return undefined;
    const { worker, waiting } = best;
    const { buffer } = new Uint8Array(bytes);
    const id = this.#jobs++;
    try {
      worker.postMessage([id, jobWith(buffer)], [buffer]);
    } catch {
      // The job holds something that cannot be copied, such as a stream or a function.
      return undefined;
    }
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  /** Ends the workers. Jobs that are still with them are never answered. */
  async close(): Promise<void> {
    const threads = [...this.#threads];
    this.#threads.clear();
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}
