import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Response } from "@crawl/core";

// An entry is one file: a line of JSON, then the decompressed body.
const FORMAT = 1;

export interface Head extends Pick<Response, "url" | "status" | "headers"> {
  /** The body may have been left unread, so it serves only a request that asks for no more. */
  partial: boolean;
  /** The size at which the request had a longer body cut. Older entries lack it. */
  limit?: number;
}

export interface Entry extends Head {
  /** The size of the body. */
  bytes: number;
  /** Reads the body, up to `maxBytes`. */
  read: (maxBytes: number) => AsyncIterable<Uint8Array>;
}

/** Gives `undefined` if there is no entry, or one that this version cannot read. */
export async function readEntry(path: string): Promise<Entry | undefined> {
  try {
    let line = Buffer.alloc(0);
    for await (const chunk of createReadStream(path)) {
      line = Buffer.concat([line, chunk]);
      if (chunk.includes(10)) break;
    }
    const start = line.indexOf(10) + 1;
    const { format, ...head } = JSON.parse(line.toString("utf8", 0, start)) as Head & { format: number };
    if (format !== FORMAT) return undefined;
    const bytes = (await stat(path)).size - start;
    const read = (maxBytes: number): AsyncIterable<Uint8Array> =>
      createReadStream(path, { start, end: start + Math.floor(Math.min(maxBytes, bytes || 1)) - 1 });
    return { ...head, bytes, read };
  } catch {
    return undefined;
  }
}

/** Writes an entry that appears whole or not at all. It hears of its own errors, so a full disk fails no page. */
export class EntryWriter {
  readonly #path: string;
  readonly #draft: string;
  readonly #onError: (error: Error) => void;
  #file: ReturnType<typeof open>;

  constructor(path: string, head: Head, onError: (error: Error) => void) {
    this.#path = path;
    this.#draft = `${path}.${randomUUID()}`;
    this.#onError = onError;
    this.#file = mkdir(dirname(path), { recursive: true }).then(() => open(this.#draft, "w", 0o600));
    void this.write(`${JSON.stringify({ format: FORMAT, ...head })}\n`);
  }

  async write(content: string | Uint8Array): Promise<void> {
    this.#file = this.#file.then(async (file) => {
      await file.appendFile(content).catch((error: unknown) => file.close().then(() => Promise.reject(error)));
      return file;
    });
    await this.#file.catch(() => {});
  }

  async end(keep: boolean): Promise<void> {
    try {
      await (await this.#file).close();
      await (keep ? rename(this.#draft, this.#path) : rm(this.#draft));
    } catch (error) {
      this.#onError(error as Error);
      await rm(this.#draft, { force: true }).catch(() => {});
    }
  }
}
