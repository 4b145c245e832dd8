import { closeSync, existsSync, fstatSync, fsync, ftruncateSync, openSync, renameSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { promisify } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { partOf, partsOf } from "../names.ts";
import { readAt, writeAll } from "../scratch.ts";
import { digestOf, gzipBytes, newId, plainBytes, type WarcRecord } from "./record.ts";

/** How far an archive has been written. */
export interface Position {
  part: number;
  size: number;
  /** A digest of the part's first bytes, which hold a random id. It keeps any other file from being cut back. */
  mark: string;
}

const BATCH_BYTES = 2 ** 20;
const MARK_BYTES = 200;

function warcinfo(name: string): WarcRecord {
  const start = Buffer.from(
    `software: crawl/${manifest.version}\r\nformat: WARC File Format 1.1\r\n` +
      "description: Cookies, credentials and log-ins are left out. Bodies are kept without chunked framing.\r\n",
  );
  const fields = {
    "WARC-Type": "warcinfo",
    "WARC-Record-ID": newId(),
    "WARC-Date": new Date().toISOString(),
    "WARC-Filename": name.replace(/[\r\n]/g, " "),
    "Content-Type": "application/warc-fields",
    "WARC-Block-Digest": digestOf(start),
  };
  return { fields, start };
}

/**
 * The files of one archive. They are written in place, unless that would destroy an earlier archive: then they are
 * drafts, ending in `.partial`, until they are published. Writing is synchronous, so that a position is known in the
 * turn in which its request finishes.
 */
export class WarcFiles {
  position: Position = { part: 0, size: 0, mark: "" };
  readonly #path: string;
  readonly #maxBytes: number;
  readonly #bytesOf: typeof gzipBytes;
  #isDraft = false;
  #fd: number | undefined;

  constructor(path: string, maxBytes: number) {
    this.#path = path;
    this.#maxBytes = maxBytes;
    this.#bytesOf = /\.gz$/i.test(path) ? gzipBytes : plainBytes;
  }

  get names(): string[] {
    return Array.from({ length: this.position.part + 1 }, (_, part) => partOf(this.#path, part));
  }

  /** Begins a new archive, or with `append` goes on at the end of an earlier one. */
  begin(append: boolean): void {
    const earlier = partsOf(this.#path).filter(existsSync);
    this.#isDraft = !append && earlier.length > 0;
    if (append) this.#open(Math.max(earlier.length - 1, 0), "a+");
    else this.#open(0, "w+");
  }

  /** Goes on from a position, and discards what was written after it. Tells whether the files were as they were left. */
  resume({ part, size, mark }: Position): boolean {
    const [draft, final] = [this.#draftOf(part), partOf(this.#path, part)];
    const isOurs = (path: string): boolean => existsSync(path) && markOf(path) === mark;
    if (!isOurs(draft) && !isOurs(final)) return false;
    // A kill may have come between two of the renames of `publish`.
    this.#isDraft = isOurs(draft) || (part > 0 && existsSync(this.#draftOf(0)));
    if (this.#isDraft && !isOurs(draft)) renameSync(final, draft);
    for (let later = part + 1; existsSync(this.#pathOf(later)); later++) rmSync(this.#pathOf(later));
    this.#open(part, "a+");
    if (this.position.size < size) return false;
    ftruncateSync(this.#fd as number, size);
    this.position.size = size;
    return true;
  }

  /** Writes all the records, in one file, or throws and leaves none of them. */
  append(records: readonly WarcRecord[]): void {
    if (this.position.size >= this.#maxBytes) this.#open(this.position.part + 1, "w+");
    this.#write(records);
  }

  async sync(): Promise<undefined> {
    // A new part may close the file meanwhile.
    await promisify(fsync)(this.#fd as number).catch((error) => error.code === "EBADF" || Promise.reject(error));
  }

  publish(): void {
    if (!this.#isDraft) return;
    const { part } = this.position;
    for (const stale of partsOf(this.#path).slice(part + 1)) rmSync(stale);
    for (let each = part; each >= 0; each--)
      if (existsSync(this.#draftOf(each))) renameSync(this.#draftOf(each), partOf(this.#path, each));
    this.#isDraft = false;
  }

  close(keepsDraft: boolean): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
    if (this.#isDraft && !keepsDraft)
      this.names.forEach((_, part) => void rmSync(this.#draftOf(part), { force: true }));
  }

  #draftOf(part: number): string {
    return `${partOf(this.#path, part)}.partial`;
  }

  #pathOf(part: number): string {
    return this.#isDraft ? this.#draftOf(part) : partOf(this.#path, part);
  }

  #open(part: number, mode: "w+" | "a+"): void {
    const path = this.#pathOf(part);
    const fd = openSync(path, mode);
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = fd;
    this.position = { part, size: fstatSync(fd).size, mark: "" };
    if (this.position.size === 0) this.#write([warcinfo(basename(partOf(this.#path, part)))]);
    this.position.mark = markOf(path);
  }

  #write(records: readonly WarcRecord[]): void {
    const fd = this.#fd as number;
    const batch: Buffer[] = [];
    let [batched, size] = [0, this.position.size];
    const flush = (): void => {
      writeAll(fd, Buffer.concat(batch.splice(0)));
      size += batched;
      batched = 0;
    };
    try {
      for (const record of records) {
        for (const piece of this.#bytesOf(record)) {
          batch.push(piece);
          batched += piece.length;
          if (batched >= BATCH_BYTES) flush();
        }
      }
      flush();
    } catch (error) {
      ftruncateSync(fd, this.position.size);
      throw error;
    }
    this.position.size = size;
  }
}

function markOf(path: string): string {
  const fd = openSync(path, "r");
  try {
    return digestOf(readAt(fd, 0, MARK_BYTES));
  } finally {
    closeSync(fd);
  }
}
