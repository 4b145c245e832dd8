import type { Controller, Receiver } from "../connection/connection.ts";
import { httpError } from "../errors.ts";
import type { Clock } from "./clock.ts";

export type Headers = Record<string, string | undefined>;

/** How much is held for a reader that is behind, before the server is made to wait. */
const HIGH_WATER = 256 * 1024;

/**
 * One request and its reply. Unlike a destroyed Node stream, it gives all that arrived before an error, so a cut
 * sitemap still yields its sound entries.
 */
export class Exchange implements Receiver {
  status = 0;
  headers: Headers = {};
  ended = false;
  readonly #clock: Clock;
  readonly #onEnd: (error: Error | undefined) => void;
  #controller: Controller | undefined;
  #chunks: Buffer[] = [];
  #held = 0;
  #error: Error | undefined;
  #wake: (() => void) | undefined;

  constructor(clock: Clock, onEnd: (error: Error | undefined) => void) {
    this.#clock = clock;
    this.#onEnd = onEnd;
    clock.onExpiry = (error) => this.abort(error);
    clock.start();
  }

  /** Resolves once `status` and `headers` are set. */
  async head(): Promise<void> {
    while (!this.status && !this.ended) await this.#change();
    if (!this.status) throw this.#error;
  }

  /** The next piece of the body, or `undefined` at its end. */
  async read(): Promise<Buffer | undefined> {
    while (this.#chunks.length === 0 && !this.ended) await this.#change();
    const chunks = this.#chunks;
    if (chunks.length === 0 && this.#error) throw this.#error;
    const wasPaused = this.#held > HIGH_WATER;
    this.#chunks = [];
    this.#held = 0;
    if (wasPaused && !this.ended) {
      this.#clock.start();
      this.#controller?.resume();
    }
    return chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
  }

  abort(error?: Error): void {
    if (this.ended) return;
    const reason = error ?? httpError("CRAWL_ABORTED", "The download was abandoned");
    const controller = this.#controller;
    this.#end(reason);
    controller?.abort(reason);
  }

  onRequestStart(controller: Controller): void {
    this.#controller = controller;
    if (this.#error) controller.abort(this.#error);
  }

  onResponseStart(_: Controller, status: number, headers: Record<string, string | string[] | undefined>): void {
    for (const name in headers) {
      const value = headers[name];
      if (Array.isArray(value)) headers[name] = joined(name, value);
    }
    this.status = status;
    this.headers = headers as Headers;
    this.#wake?.();
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    if (chunk.length === 0 || this.ended) return;
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    this.#clock.heard(chunk.length);
    if (this.#held > HIGH_WATER) {
      this.#clock.stop();
      controller.pause();
    }
    this.#wake?.();
  }

  onResponseEnd(): void {
    this.#end(undefined);
  }

  onResponseError(_: Controller, error: Error): void {
    this.#end(error);
  }

  #end(error: Error | undefined): void {
    if (this.ended) return;
    this.ended = true;
    this.#error = error;
    // It holds the raw headers, and through them a whole socket buffer.
    this.#controller = undefined;
    this.#clock.stop();
    this.#onEnd(error);
    this.#wake?.();
  }

  #change(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}

function joined(name: string, values: string[]): string | undefined {
  if (name === "location") return values[0];
  if (name === "content-type") return values.reduce(laterType);
  // A comma would be ambiguous in these two: a date has one, and an agent's name holds only for its own header.
  return values.join(name === "set-cookie" || name === "x-robots-tag" ? "\n" : ", ");
}

/** The last type wins, but keeps the charset of an earlier one of its kind (Fetch, "extract a MIME type"). */
function laterType(earlier: string, later: string): string {
  const kindOf = (type: string): string | undefined => /^[\w.+-]+\/[\w.+-]+/.exec(type)?.[0].toLowerCase();
  if (!kindOf(later)) return earlier;
  const charset = kindOf(earlier) === kindOf(later) && /;\s*charset=[^;]+/i.exec(earlier)?.[0];
  return charset && !/;\s*charset=/i.test(later) ? later + charset : later;
}
