import { constants } from "node:fs";
import { type FileHandle, open, rm, stat } from "node:fs/promises";
import { StringDecoder } from "node:string_decoder";
import { crc32 } from "node:zlib";
import { exportError, ifMissing } from "../errors.ts";

/** Where a resumed crawl goes on writing. */
export type Position = {
  /** How much of the spool was committed. */
  bytes: number;
  /** A checksum of the last of those bytes, which shows whether the file is still the same. */
  tail: number;
  /** Present if the spool is `FILE.SLOT.partial`, because `FILE.partial` was another crawl's. */
  slot?: number;
};

const TAIL_BYTES = 4096;
const PIECE_BYTES = 65_536;

/** `FILE.partial`: the items so far, as JSON Lines, whatever the format of `FILE`. */
export class Spool {
  readonly path: string;
  readonly #file: FileHandle;
  #bytes = 0;

  private constructor(path: string, file: FileHandle) {
    this.path = path;
    this.#file = file;
  }

  /** Opens it, and truncates it: to a stored position, to nothing (`"start"`), or to its last whole line (`"end"`). */
  static async open(path: string, at: Position | "start" | "end"): Promise<Spool> {
    const size = (await stat(path).catch(ifMissing))?.size;
    const refuse = (problem: string): Error =>
      exportError(
        "CRAWL_BAD_PARTIAL",
        `Cannot resume: ${path} ${problem}. Restore it, or delete the state to start afresh.`,
      );
    if (typeof at === "object" && at.bytes > 0 && size === undefined) throw refuse("is missing");
    if (typeof at === "object" && (size ?? 0) < at.bytes)
      throw refuse(`is shorter than the ${at.bytes} bytes that were committed`);
    // Not for appending: Windows cannot truncate a file that was opened so.
    const spool = new Spool(path, await open(path, constants.O_RDWR | constants.O_CREAT));
    try {
      if (at === "end") spool.#bytes = await spool.#endOfLastLine(size ?? 0);
      else if (at !== "start") {
        spool.#bytes = at.bytes;
        if ((await spool.#position()).tail !== at.tail) throw refuse("was overwritten by something else");
      }
      await spool.#file.truncate(spool.#bytes);
      return spool;
    } catch (error) {
      await spool.close();
      throw error;
    }
  }

  get isEmpty(): boolean {
    return this.#bytes === 0;
  }

  async append(lines: string): Promise<void> {
    const bytes = Buffer.from(lines);
    for (let done = 0; done < bytes.length; ) {
      done += (await this.#file.write(bytes, done, bytes.length - done, this.#bytes + done)).bytesWritten;
    }
    this.#bytes += bytes.length;
  }

  async sync(): Promise<Position> {
    await this.#file.datasync();
    return this.#position();
  }

  /** Its text in pieces, each of whole lines. */
  async *read(): AsyncGenerator<string> {
    let rest = "";
    const decoder = new StringDecoder();
    for (let at = 0; at < this.#bytes; at += PIECE_BYTES) {
      const chunk = decoder.write(await this.#slice(at, Math.min(at + PIECE_BYTES, this.#bytes)));
      const end = chunk.lastIndexOf("\n") + 1;
      if (end > 0) yield rest + chunk.slice(0, end);
      rest = end > 0 ? chunk.slice(end) : rest + chunk;
    }
  }

  close(): Promise<void> {
    return this.#file.close();
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }

  async #position(): Promise<Position> {
    return { bytes: this.#bytes, tail: crc32(await this.#tailBefore(this.#bytes)) };
  }

  async #endOfLastLine(size: number): Promise<number> {
    for (let end = size; end > 0; end -= TAIL_BYTES) {
      const block = await this.#tailBefore(end);
      if (block.includes(10)) return end - block.length + block.lastIndexOf(10) + 1;
    }
    return 0;
  }

  #tailBefore(end: number): Promise<Buffer> {
    return this.#slice(Math.max(0, end - TAIL_BYTES), end);
  }

  async #slice(start: number, end: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.#file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
    if (bytesRead === buffer.length) return buffer;
    throw exportError("CRAWL_BAD_PARTIAL", `${this.path} was cut short by something else.`);
  }
}
