import { createHash, type Hash, randomUUID } from "node:crypto";
import { indexedMember, MAX_STORED_BYTES, streamedMember } from "../members.ts";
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

/** The WARC head, and the start of the block. */
function headsOf({ fields, start, payload }: WarcRecord): Buffer {
  let head = "WARC/1.1\r\n";
  for (const name in fields) if (fields[name] !== undefined) head += `${name}: ${fields[name]}\r\n`;
  return Buffer.concat([Buffer.from(`${head}Content-Length: ${start.length + (payload?.size ?? 0)}\r\n\r\n`), start]);
}

export function* plainBytes(record: WarcRecord): Generator<Buffer> {
  yield headsOf(record);
  yield* record.payload?.pieces() ?? [];
  yield END;
}

/** A record as one gzip member. */
export function gzipBytes(record: WarcRecord): Iterable<Buffer> {
  const { payload, isDense } = record;
  const heads = headsOf(record);
  const level = isDense ? 0 : 2;
  if (payload?.isLarge || heads.length > MAX_STORED_BYTES) return streamedMember(plainBytes(record), level);
  return indexedMember(heads, Buffer.concat([...(payload?.pieces() ?? []), END]), level);
}
