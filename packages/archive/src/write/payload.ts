import { closeSync } from "node:fs";
import { openScratch, piecesOf, writeAll } from "../scratch.ts";

const IN_MEMORY_BYTES = 2 ** 20;

/** A body that waits for its record's turn: in memory, or once it is large, in a scratch file. */
export class Payload {
  size = 0;
  /** Why it could not all be kept. */
  error: unknown;
  readonly #folder: string;
  #chunks: Buffer[] = [];
  #fd: number | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  get isLarge(): boolean {
    return this.size > IN_MEMORY_BYTES;
  }

  add(chunk: Buffer): void {
    if (this.error) return;
    this.size += chunk.length;
    this.#chunks.push(chunk);
    if (!this.isLarge) return;
    try {
      this.#fd ??= openScratch(this.#folder);
      for (const each of this.#chunks.splice(0)) writeAll(this.#fd, each);
    } catch (error) {
      this.error = error;
    }
  }

  /** What it holds by now. */
  pieces(): IterableIterator<Buffer> {
    if (this.error) throw this.error;
    return this.#fd === undefined ? [...this.#chunks].values() : piecesOf(this.#fd, 0, this.size);
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
    this.#chunks = [];
  }
}
