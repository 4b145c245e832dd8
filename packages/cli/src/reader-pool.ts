import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Page } from "@crawl/core";
import type { Source } from "@crawl/html";
import type { ItemFlags } from "./flags/items.ts";
import type { PageReader, Reading, Wanted } from "./reader.ts";
import { ReaderProcess } from "./reader-process.ts";

export type Job = [source: Omit<Source, "body">, body: ArrayBuffer, wanted: Wanted];

interface Thread {
  worker: Worker;
  ready: boolean;
  /** A thread answers in the order it was asked. */
  waiting: ((answer: string) => void)[];
}

/** The main thread downloads about as many pages as three others can read. */
const MAX_THREADS = 3;
/** A thread costs about this much to start, so one is added each time the main thread has spent it on reading. */
const THREAD_COST_MS = 60;
/** A thread with this many pages waiting has enough, and the main thread takes the next. */
const BACKLOG = 24;
/** Markup that is nothing but tags takes up to 200 times its size once it is parsed. */
const LARGE_PAGE_BYTES = 2 * 2 ** 20;
// The path holds from src as from dist.
const SCRIPT = new URL("../dist/reader.worker.js", import.meta.url);

/** All that a reader uses of a page, but for its body. */
function envelopeOf({ url, headers, charset }: Page & Source): Omit<Source, "body"> {
  const { "content-type": type, "content-language": language } = headers;
  return { url, headers: { "content-type": type, "content-language": language }, charset };
}

/** Reads pages on other cores, once there is enough work for that to pay. The results are the same either way. */
export class ReaderPool {
  readonly #flags: ItemFlags;
  readonly #readHere: PageReader;
  readonly #apart: ReaderProcess;
  readonly #threads = new Set<Thread>();
  #threadsLeft: number;
  #spentMs = 0;

  /** `readHere` is the reader for `flags`, from which each thread makes its own. */
  constructor(flags: ItemFlags, readHere: PageReader, threads = Math.min(MAX_THREADS, availableParallelism() - 1)) {
    this.#flags = flags;
    this.#readHere = readHere;
    this.#apart = new ReaderProcess(flags);
    this.#threadsLeft = threads;
  }

  async read(page: Page & Source, wanted: Wanted): Promise<Reading> {
    if (page.body.length > LARGE_PAGE_BYTES) return this.#readApart(page, wanted);
    const thread = this.#leastBusy();
    if (thread) {
      const { buffer } = new Uint8Array(page.body);
      const job: Job = [envelopeOf(page), buffer, wanted];
      thread.worker.postMessage(job, [buffer]);
      const answer = await new Promise<string>((resolve) => thread.waiting.push(resolve));
      if (answer) return JSON.parse(answer);
    }
    const start = performance.now();
    const reading = this.#readHere(page, wanted);
    this.#spentMs += performance.now() - start;
    if (this.#spentMs > THREAD_COST_MS && this.#threadsLeft > 0 && [...this.#threads].every(({ ready }) => ready))
      this.#addThread();
    return reading;
  }

  async close(): Promise<void> {
    this.#threadsLeft = 0;
    this.#apart.close();
    await Promise.all([...this.#threads].map(({ worker }) => worker.terminate()));
  }

  async #readApart(page: Page & Source, wanted: Wanted): Promise<Reading> {
    const source = { ...envelopeOf(page), body: page.body };
    try {
      return await this.#apart.read(source, wanted);
    } catch (error) {
      // Link rules see a failed page too, and would parse it in this process if they were given no links.
      const mayGiveLinks = wanted.links && wanted.content;
      const rest = mayGiveLinks ? this.#apart.read(source, { content: false, links: true }) : undefined;
      page.foundLinks = (await rest?.catch(() => undefined))?.links ?? { followable: [], files: [] };
      throw error;
    }
  }

  #leastBusy(): Thread | undefined {
    let best: Thread | undefined;
    for (const thread of this.#threads) {
      if (thread.ready && thread.waiting.length < (best?.waiting.length ?? BACKLOG)) best = thread;
    }
    return best;
  }

  #addThread(): void {
    const options = { workerData: this.#flags, resourceLimits: { maxYoungGenerationSizeMb: 8 } };
    const thread: Thread = {
      worker: new Worker(SCRIPT, options),
      ready: false,
      waiting: [],
    };
    this.#threadsLeft--;
    this.#threads.add(thread);
    thread.worker
      .on("message", (answer: string) => {
        if (!thread.ready) this.#spentMs = 0;
        thread.ready = true;
        thread.waiting.shift()?.(answer);
      })
      // A thread that dies costs no page: those that waited for it are read here.
      .on("error", () => {})
      .on("exit", () => {
        this.#threads.delete(thread);
        for (const resolve of thread.waiting.splice(0)) resolve("");
      });
  }
}
