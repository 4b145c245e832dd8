import type { Response } from "@crawl/core";
import { abandoned } from "../errors.ts";
import type { Connection, RawHead, Receiver } from "../protocol/connection.ts";
import type { Clock } from "./clock.ts";

/** How much is held for a reader that is behind, before the server is made to wait. */
const HIGH_WATER = 256 * 1024;

/**
 * One request and its reply. Unlike a destroyed Node stream, it gives all that arrived before an error, so a cut
 * sitemap still yields its sound entries.
 */
export class Exchange implements Receiver {
  status = 0;
  headers: Response["headers"] = {};
  raw: RawHead | undefined;
  ended = false;
  readonly #connection: Connection;
  readonly #clock: Clock;
  readonly #onEnd: (error: Error | undefined) => void;
  #chunks: Buffer[] = [];
  #held = 0;
  #error: Error | undefined;
  #wake: (() => void) | undefined;

  constructor(connection: Connection, clock: Clock, onEnd: (error: Error | undefined) => void) {
    this.#connection = connection;
    this.#clock = clock;
    this.#onEnd = onEnd;
    clock.onExpiry = (error) => this.onEnd(error);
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
      this.#connection.resume();
    }
    return chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
  }

  /** The whole body, if all of it has arrived soundly and none has been read. Most small pages come with their head. */
  whole(): Buffer | undefined {
    if (!this.ended || this.#error) return undefined;
    return this.#chunks.length === 1 ? this.#chunks[0] : Buffer.concat(this.#chunks);
  }

  abort(): void {
    if (!this.ended) this.onEnd(abandoned());
  }

  onHead(status: number, headers: Response["headers"], raw: RawHead): void {
    this.status = status;
    this.raw = raw;
    this.headers = headers;
    this.#wake?.();
  }

  onData(chunk: Buffer): void {
    if (chunk.length === 0 || this.ended) return;
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    this.#clock.heard(chunk.length);
    if (this.#held > HIGH_WATER) {
      this.#clock.stop();
      this.#connection.pause();
    }
    this.#wake?.();
  }

  onEnd(error?: Error): void {
    if (this.ended) return;
    this.ended = true;
    this.#error = error;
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
