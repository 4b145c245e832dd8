// A converter may crash, hang or use gigabytes on one file. In another process it fails alone, and the memory is given
// back afterwards.

import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";
import type { Task } from "./built-in.ts";
import { documentError } from "./errors.ts";
import type { DocumentText } from "./types.ts";

export interface Answer {
  document?: DocumentText;
  error?: { message: string; code?: string; permanent?: boolean };
  /** The process is not fit to read another document. */
  isLast?: boolean;
}

const LONGEST_MINUTES = 5;
const IDLE_MS = 3000;
const LARGE_BYTES = 4 * 2 ** 20;

/** The built script. A bundled program has none. */
export function workerScript(): string | undefined {
  // The first path works from dist, and the second from src.
  const paths = import.meta.url ? ["./document.worker.js", "../../dist/document.worker.js"] : [];
  return paths.map((path) => fileURLToPath(new URL(path, import.meta.url))).find(existsSync);
}

/** Reads documents one after another. Its process ends soon after the last, and never keeps a program running. */
class ConverterProcess {
  #child: ChildProcess | undefined;
  #queue: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  read(task: Task, body: Uint8Array, signal: AbortSignal | undefined): Promise<Answer> {
    const answer = this.#queue.then(() => this.#ask(task, body, signal));
    const forget = (): void => {};
    this.#queue = answer.then(forget, forget);
    return answer;
  }

  #start(): ChildProcess {
    const child = fork(workerScript() as string, { execArgv: [], stdio: ["pipe", "ignore", "ignore", "ipc"] });
    const forget = (): void => {
      if (this.#child === child) this.#child = undefined;
    };
    // A write error is ignored: it means that the process has ended, and its `exit` event says why.
    (child.stdin?.on("error", () => {}) as Socket | undefined)?.unref();
    child.channel?.unref();
    child.unref();
    return child.on("error", forget).on("exit", forget);
  }

  #end(): void {
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
  }

  async #ask(task: Task, body: Uint8Array, signal: AbortSignal | undefined): Promise<Answer> {
    signal?.throwIfAborted();
    clearTimeout(this.#timer);
    this.#child ??= this.#start();
    const child = this.#child;
    const answer = await new Promise<Answer>((resolve) => {
      function settle(value: Answer): void {
        child.off("message", settle).off("error", onEnd).off("exit", onEnd);
        signal?.removeEventListener("abort", onEnd);
        clearTimeout(deadline);
        resolve(value);
      }
      function onEnd(cause: unknown, killedBy?: unknown): void {
        const message = `The process that was reading the document ended (${killedBy ?? cause})`;
        settle({ error: documentError("CRAWL_DAMAGED_DOCUMENT", message, false), isLast: true });
      }
      const deadline = setTimeout(() => {
        const message = `Reading the document took over ${LONGEST_MINUTES} minutes`;
        settle({ error: documentError("CRAWL_TOO_LARGE", message), isLast: true });
      }, LONGEST_MINUTES * 60_000);
      child.on("message", settle).on("error", onEnd).on("exit", onEnd);
      signal?.addEventListener("abort", onEnd);
      // The bytes go by stdin, since a message would be a copy of them.
      child.send?.([task, body.length], () => {});
      child.stdin?.write(body);
    });
    if (answer.isLast) this.#end();
    else this.#timer = setTimeout(() => this.#end(), IDLE_MS).unref();
    signal?.throwIfAborted();
    return answer;
  }
}

/** Small documents never wait for a large one. */
const CONVERTERS = { small: new ConverterProcess(), large: new ConverterProcess() };

export async function readInProcess(
  task: Task,
  body: Uint8Array,
  signal?: AbortSignal,
): Promise<DocumentText | undefined> {
  const { document, error } = await CONVERTERS[body.length > LARGE_BYTES ? "large" : "small"].read(task, body, signal);
  if (error) throw Object.assign(new Error(error.message), error);
  return document;
}
