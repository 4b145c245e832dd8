import { closeSync, fstatSync, openSync } from "node:fs";
import { tmpdir } from "node:os";
import { GZIP_MAGIC, peekIndexed } from "../members.ts";
import { openScratch, piecesOf, readAt, writeAll } from "../scratch.ts";
import { inflate, inflateAtOnce } from "./gzip.ts";

/** This much of a record is looked at for its heads. */
export const START_BYTES = 2 ** 20;
const WINDOW_BYTES = 4 * START_BYTES;

/** The bytes of a WARC file, which is either plain or has a gzip member for each record. */
export class Source {
  readonly name: string;
  readonly size: number;
  readonly isGzip: boolean;
  #fd: number | undefined;
  /** A scratch file cannot be opened again. */
  readonly #isScratch: boolean;
  #window: Buffer = Buffer.alloc(0);
  #windowAt = 0;

  constructor(name: string, scratch?: number) {
    this.name = name;
    this.#fd = scratch;
    this.#isScratch = scratch !== undefined;
    this.size = fstatSync(this.#open()).size;
    this.isGzip = readAt(this.#open(), 0, 3).equals(GZIP_MAGIC);
  }

  /** At least `START_BYTES` from an offset, unless the file ends first. It is quick for offsets that increase. */
  ahead(offset: number): Buffer {
    const end = this.#windowAt + this.#window.length;
    if (offset < this.#windowAt || (offset + START_BYTES > end && end < this.size)) {
      this.#window = readAt(this.#open(), offset, Math.min(WINDOW_BYTES, this.size - offset));
      this.#windowAt = offset;
    }
    return this.#window.subarray(offset - this.#windowAt);
  }

  /** The next offset at which these bytes are, or the file's size. */
  find(sought: Buffer, from: number): number {
    for (let at = from; at < this.size; at += START_BYTES - sought.length) {
      const found = this.ahead(at).subarray(0, START_BYTES).indexOf(sought);
      if (found >= 0) return at + found;
    }
    return this.size;
  }

  /** The heads of a member that this package wrote, and the offset after it, provided that the next begins there. */
  peek(offset: number): [heads: Buffer, end: number] | undefined {
    const bytes = this.ahead(offset);
    const [heads, length = 0] = peekIndexed(bytes) ?? [];
    const end = offset + length;
    const next = length + 3 <= bytes.length ? bytes.subarray(length, length + 3) : readAt(this.#open(), end, 3);
    return heads && length > heads.length && (end === this.size || next.equals(GZIP_MAGIC)) ? [heads, end] : undefined;
  }

  /** Streams a member's content, and returns the offset after it. */
  async *member(offset: number): AsyncGenerator<Buffer, number> {
    const [content, length] = inflateAtOnce(this.ahead(offset)) ?? [];
    if (!content || !length) return yield* inflate(this.#open(), offset, this.size);
    yield content;
    return offset + length;
  }

  /** Streams the record between two offsets. */
  async *read(offset: number, end: number): AsyncGenerator<Buffer> {
    const fd = this.#isScratch ? this.#open() : openSync(this.name, "r");
    try {
      if (!this.isGzip) return yield* piecesOf(fd, offset, end);
      const bytes = end - offset <= START_BYTES ? readAt(fd, offset, end - offset) : undefined;
      // A member ends with the size of its content.
      const [content] = (bytes && inflateAtOnce(bytes, bytes.readUInt32LE(bytes.length - 4))) ?? [];
      if (content) yield content;
      else yield* inflate(fd, offset, end);
    } finally {
      if (!this.#isScratch) closeSync(fd);
    }
  }

  /** A plain copy of all that follows an offset, for a file that was gzipped as a whole and so cannot be jumped into. */
  async unpacked(offset: number, onDamage: (error: unknown) => void): Promise<Source> {
    const fd = openScratch(tmpdir());
    for (let at = offset; at < this.size; ) {
      const member = this.member(at);
      const next = (): Promise<IteratorResult<Buffer, number>> =>
        member.next().catch((error: unknown) => {
          onDamage(error);
          // Sound members may follow a damaged one.
          return { done: true, value: at + 1 };
        });
      let step = await next();
      for (; !step.done; step = await next()) writeAll(fd, step.value);
      at = this.find(GZIP_MAGIC, step.value);
    }
    return new Source(this.name, fd);
  }

  /** Frees what a scan needed, so that thousands of files can be replayed. Records can still be read. */
  rest(): void {
    this.#window = Buffer.alloc(0);
    this.#windowAt = 0;
    if (!this.#isScratch) this.close();
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }

  #open(): number {
    this.#fd ??= openSync(this.name, "r");
    return this.#fd;
  }
}
