import { type ChildProcess, fork } from "node:child_process";
import type { Source } from "@crawl/html";
import { workerScript } from "../worker-script.ts";
import type { Reading, Wanted } from "./reader.ts";
import type { ItemSpec } from "./spec.ts";

export type LargeJob = [spec: ItemSpec, source: Source, wanted: Wanted];
export type Answer = { json: string } | { error: string };

/**
 * Reads large pages, one at a time, in another process. A page that exhausts the heap then fails alone, which a thread
 * cannot promise: V8 aborts the whole process when a single allocation passes a thread's limit by much.
 */
export class ReaderProcess {
  readonly #spec: ItemSpec;
  #child: ChildProcess | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(spec: ItemSpec) {
    this.#spec = spec;
  }

  read(source: Source, wanted: Wanted): Promise<Reading> {
    const reading = this.#queue.then(() => this.#ask([this.#spec, source, wanted]));
    this.#queue = reading.then(
      () => {},
      () => {},
    );
    return reading;
  }

  close(): void {
    this.#closed = true;
    this.#child?.kill("SIGKILL");
  }

  #start(): ChildProcess {
    const heapFlags = process.execArgv.filter((flag) => /^--max[-_](?:old[-_]space|heap)[-_]size/.test(flag));
    const child = fork(workerScript("reader-process") as URL, {
      execArgv: [...heapFlags, "--expose-gc"],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const forget = (): void => {
      if (this.#child === child) this.#child = undefined;
    };
    return child.on("error", forget).on("exit", forget);
  }

  async #ask(job: LargeJob): Promise<Reading> {
    if (this.#closed) throw new Error("The crawl ended before the page was read");
    this.#child ??= this.#start();
    const child = this.#child;
    const answer = await new Promise<Answer>((resolve) => {
      function settle(answer: Answer): void {
        child.off("message", settle).off("error", onError).off("exit", onExit);
        resolve(answer);
      }
      const onError = ({ message }: Error) => settle({ error: `Cannot start a process for a large page: ${message}` });
      const onExit = (code: number | null, signal: string | null) =>
        settle({
          error:
            `Reading the page ended its process (${signal ?? `exit ${code}`}), most likely for lack of memory. ` +
            "Allow more with NODE_OPTIONS=--max-old-space-size=MEGABYTES",
        });
      child.on("message", settle).on("error", onError).on("exit", onExit);
      // A message that cannot be sent is followed by one of those events.
      child.send?.(job, () => {});
    });
    // The stack is left out: it would point at this file, though the page is the cause.
    if ("error" in answer) throw Object.assign(new Error(answer.error), { stack: answer.error });
    return JSON.parse(answer.json);
  }
}
