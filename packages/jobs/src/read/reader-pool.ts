import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Page } from "@crawl/core";
import type { Source } from "@crawl/html";
import { WorkerPool } from "@crawl/spider/threads";
import { workerScript } from "../worker-script.ts";
import type { PageReader, Reading, Wanted } from "./reader.ts";
import { ReaderProcess } from "./reader-process.ts";
import type { ItemSpec } from "./spec.ts";

export type Job = [source: Omit<Source, "body">, body: ArrayBuffer, wanted: Wanted];

/** The main thread downloads about as many pages as three others can read. */
const MAX_THREADS = 3;
/** A thread costs about this much to start, so one is added each time the main thread has spent it on reading. */
const THREAD_COST_MS = 60;
/**
 * A larger page is read in another process: markup that is nothing but tags takes up to 200 times its size once parsed.
 */
const LARGE_PAGE_BYTES = 2 * 2 ** 20;

/** The parts of a page that a reader needs, other than its body. */
function envelopeOf({ url, headers, charset, captured }: Page & Source): Omit<Source, "body"> {
  const { "content-type": type, "content-language": language } = headers;
  return {
    url,
    headers: { "content-type": type, "content-language": language },
    charset,
    captured: captured?.map(({ text }) => ({ text })),
  };
}

/** Reads pages on other cores, once there is enough work for that to pay. The results are the same either way. */
export class ReaderPool {
  readonly #spec: ItemSpec;
  readonly #readHere: PageReader;
  readonly #largePages: ReaderProcess | undefined;
  readonly #threads = new WorkerPool<Job, string>();
  readonly #script = workerScript("reader");
  /** A thread that is loading its code. It joins the pool once it is ready. */
  #starting: Worker | undefined;
  #threadsLeft: number;
  #spentMs = 0;

  /** `readHere` reads pages on the main thread. Each other thread makes its own reader from `spec`. */
  constructor(spec: ItemSpec, readHere: PageReader, threads = Math.min(MAX_THREADS, availableParallelism() - 1)) {
    this.#spec = spec;
    this.#readHere = readHere;
    this.#largePages = this.#script && new ReaderProcess(spec);
    this.#threadsLeft = threads;
  }

  async read(page: Page & Source, wanted: Wanted): Promise<Reading> {
    if (this.#largePages && page.body.length > LARGE_PAGE_BYTES) return readInProcess(this.#largePages, page, wanted);
    const asked = this.#threads.run(page.body, (buffer) => [envelopeOf(page), buffer, wanted]);
    const answer = asked && (await asked);
    if (answer) return JSON.parse(answer);
    const start = performance.now();
    const reading = this.#readHere(page, wanted);
    this.#spentMs += performance.now() - start;
    if (this.#spentMs > THREAD_COST_MS) this.grow();
    return reading;
  }

  /** Starts one more thread, unless one is starting or there are enough. */
  grow(): void {
    if (this.#threadsLeft > 0 && !this.#starting) this.#addThread();
  }

  async close(): Promise<void> {
    this.#threadsLeft = 0;
    this.#largePages?.close();
    await Promise.all([this.#starting?.removeAllListeners("message").terminate(), this.#threads.close()]);
  }

  #addThread(): void {
    this.#threadsLeft--;
    if (!this.#script) return;
    // The program's own flags, such as --input-type, may not suit a script file.
    const options = { workerData: this.#spec, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 8 } };
    const worker = new Worker(this.#script, options);
    // If it fails to start, it stays `starting`, and no more are tried.
    this.#starting = worker
      .on("error", () => {})
      .once("message", () => {
        [this.#starting, this.#spentMs] = [undefined, 0];
        this.#threads.add(worker);
      });
  }
}

async function readInProcess(reader: ReaderProcess, page: Page & Source, wanted: Wanted): Promise<Reading> {
  const source = { ...envelopeOf(page), body: page.body };
  try {
    return await reader.read(source, wanted);
  } catch (error) {
    // Link rules see a failed page too, and would parse it in this process if they were given no links.
    const mayGiveLinks = wanted.links && wanted.content;
    const rest = mayGiveLinks ? reader.read(source, { content: false, links: true }) : undefined;
    page.foundLinks = (await rest?.catch(() => undefined))?.links ?? { followable: [], files: [] };
    throw error;
  }
}
