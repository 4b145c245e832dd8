import { createHash, type Hash, randomUUID } from "node:crypto";
import { constants, crc32, deflateRawSync } from "node:zlib";
import type { Payload } from "./payload.ts";

/** A record that is ready to be written. Its block is `start`, followed by the `payload` if it has one. */
export interface WarcRecord {
  /** Those that are `undefined` are left out. Content-Length is added. */
  fields: Record<string, string | undefined>;
  start: Buffer;
  payload?: Payload;
  /** The payload is compressed already, so compressing it again would only cost time. */
  isDense?: boolean;
}

export const newId = (): string => `<urn:uuid:${randomUUID()}>`;

/** SHA-1 in base 32, which is what indexes and replay tools compare. */
export function spell(hash: Hash): string {
  const bytes = hash.digest();
  let text = "sha1:";
  for (let bit = 0; bit < 160; bit += 5) {
    const pair = ((bytes[bit >> 3] as number) << 8) | (bytes[(bit >> 3) + 1] ?? 0);
    text += "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[(pair >> (11 - (bit & 7))) & 31];
  }
  return text;
}

export const digestOf = (bytes: Buffer): string => spell(createHash("sha1").update(bytes));

const END = Buffer.from("\r\n\r\n");

/** A record's bytes. One with a small payload comes in one piece. */
export function* plainBytes({ fields, start, payload }: WarcRecord): Generator<Buffer> {
  let head = "WARC/1.1\r\n";
  for (const name in fields) if (fields[name] !== undefined) head += `${name}: ${fields[name]}\r\n`;
  const first = [Buffer.from(`${head}Content-Length: ${start.length + (payload?.size ?? 0)}\r\n\r\n`), start];
  if (!payload?.isLarge) return yield Buffer.concat([...first, ...(payload?.pieces() ?? []), END]);
  yield Buffer.concat(first);
  yield* payload.pieces();
  yield END;
}

const GZIP_HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);

/**
 * A record as one gzip member. Node has no synchronous stream, so each piece of a large record is deflated by itself
 * and flushed to a byte boundary, which joins them into one stream.
 */
export function* gzipBytes(record: WarcRecord): Generator<Buffer> {
  const isLarge = record.payload?.isLarge ?? false;
  const level = record.isDense && (record.payload?.size ?? 0) > 8192 ? 0 : 1;
  let [checksum, size] = [0, 0];
  yield GZIP_HEADER;
  for (const piece of plainBytes(record)) {
    checksum = crc32(piece, checksum);
    size += piece.length;
    const finishFlush = isLarge && piece !== END ? constants.Z_SYNC_FLUSH : constants.Z_FINISH;
    yield deflateRawSync(piece, { level, finishFlush });
  }
  const trailer = Buffer.allocUnsafe(8);
  trailer.writeUInt32LE(checksum);
  trailer.writeUInt32LE(size % 2 ** 32, 4);
  yield trailer;
}
