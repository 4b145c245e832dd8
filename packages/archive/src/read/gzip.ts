import { crc32, createInflateRaw, inflateRawSync } from "node:zlib";
import { GZIP_MAGIC } from "../members.ts";
import { piecesOf, readAt } from "../scratch.ts";

/** A member that gives more than this is streamed. */
const AT_ONCE_BYTES = 8 * 2 ** 20;

/** The length of a gzip member's header (RFC 1952). */
function headerLength(bytes: Buffer): number {
  if (!bytes.subarray(0, 3).equals(GZIP_MAGIC)) throw new Error("no gzip member begins there");
  const flags = bytes.readUInt8(3);
  let length = flags & 4 ? 12 + bytes.readUInt16LE(10) : 10;
  for (const text of [8, 16]) if (flags & text) length = bytes.indexOf(0, length) + 1;
  return flags & 2 ? length + 2 : length;
}

/**
 * Inflates the member that `bytes` begin with, and tells its length. Gives nothing if it is large, damaged or not all
 * there. Node's gunzip would go on into the next member, and never say where this one ends.
 */
export function inflateAtOnce(bytes: Buffer, expectedSize = 2 ** 14): [content: Buffer, length: number] | undefined {
  try {
    const start = headerLength(bytes);
    const options = {
      info: true,
      maxOutputLength: AT_ONCE_BYTES,
      chunkSize: Math.min(expectedSize + 64, AT_ONCE_BYTES),
    };
    const inflated: unknown = inflateRawSync(bytes.subarray(start), options);
    const { buffer, engine } = inflated as { buffer: Buffer; engine: { bytesWritten: number } };
    const end = start + engine.bytesWritten;
    return bytes.readUInt32LE(end) === crc32(buffer) && end + 8 <= bytes.length ? [buffer, end + 8] : undefined;
  } catch {
    return undefined;
  }
}

/** Streams the content of the member at an offset, and returns the offset after it. */
export async function* inflate(fd: number, offset: number, fileSize: number): AsyncGenerator<Buffer, number> {
  const start = offset + headerLength(readAt(fd, offset, 2 ** 17));
  const engine = createInflateRaw({ chunkSize: 2 ** 18 });
  async function feed(): Promise<void> {
    let fed = 0;
    for (const piece of piecesOf(fd, start, fileSize)) {
      await new Promise((written) => engine.write(piece, written));
      fed += piece.length;
      if (engine.destroyed || engine.bytesWritten < fed) return;
    }
    engine.end();
  }
  feed().catch((error: Error) => engine.destroy(error));
  let checksum = 0;
  for await (const chunk of engine) {
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  const end = start + engine.bytesWritten;
  const trailer = readAt(fd, end, 8);
  if (trailer.length < 8) throw new Error("unexpected end of file");
  if (trailer.readUInt32LE() !== checksum) throw new Error("its checksum does not match");
  return end + 8;
}
