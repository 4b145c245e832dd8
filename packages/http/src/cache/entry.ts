import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Response } from "@crawl/core";

// An entry is one file: a line of JSON, then the decompressed body.
const FORMAT = 1;

export interface Head extends Pick<Response, "url" | "status" | "headers" | "hop"> {
  /** The body may have been left unread, so it serves only a request that asks for no more. */
  partial: boolean;
  /** The size at which the request had a longer body cut. Older entries lack it. */
  limit?: number;
  /** The request asked for a gzip file to stay compressed. */
  keepArchive?: boolean;
}

/** `size` is that of the body, and shows a file that a crash or a copy has cut. Older entries lack it. */
type Stamped = Head & { format: number; size?: number };

/** The size is padded, so that it can be filled in once the body is written. */
const startOf = (size: number): string => `{"format":${FORMAT},"size":${String(size).padEnd(16)},`;

export interface Entry extends Head {
  /** The size of the body. */
  bytes: number;
  /** Reads the body, up to `maxBytes`. */
  read: (maxBytes: number) => AsyncIterable<Uint8Array>;
}

/** Gives `undefined` if there is no entry, or one that is cut, or that this version cannot read. */
export async function readEntry(path: string): Promise<Entry | undefined> {
  try {
    let line = Buffer.alloc(0);
    for await (const chunk of createReadStream(path)) {
      line = Buffer.concat([line, chunk]);
      if (chunk.includes(10)) break;
    }
    const start = line.indexOf(10) + 1;
    const bytes = (await stat(path)).size - start;
    const { format, size = bytes, ...head } = JSON.parse(line.toString("utf8", 0, start)) as Stamped;
    if (format !== FORMAT || size !== bytes) return undefined;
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
  #file: Promise<FileHandle>;
  #size = 0;

  constructor(path: string, head: Head, onError: (error: Error) => void) {
    this.#path = path;
    this.#draft = `${path}.${randomUUID()}`;
    this.#onError = onError;
    this.#file = mkdir(dirname(path), { recursive: true }).then(() => open(this.#draft, "w", 0o600));
    void this.#step((file) => file.appendFile(`${startOf(0)}${JSON.stringify(head).slice(1)}\n`));
  }

  write(bytes: Uint8Array): Promise<void> {
    this.#size += bytes.length;
    return this.#step((file) => file.appendFile(bytes));
  }

  async end(keep: boolean): Promise<void> {
    await this.#step((file) => file.write(startOf(this.#size), 0));
    try {
      await (await this.#file).close();
      await (keep ? rename(this.#draft, this.#path) : rm(this.#draft));
    } catch (error) {
      this.#onError(error as Error);
      await rm(this.#draft, { force: true }).catch(() => {});
    }
  }

  /** After an error, the file is closed and later steps are passed over. */
  async #step(action: (file: FileHandle) => Promise<unknown>): Promise<void> {
    this.#file = this.#file.then(async (file) => {
      await action(file).catch((error: unknown) => file.close().then(() => Promise.reject(error)));
      return file;
    });
    await this.#file.catch(() => {});
  }
}
