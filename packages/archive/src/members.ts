// Gzip members (RFC 1952) that any reader takes, laid out so that this package's reader can list them quickly.
import { constants, crc32, deflateRawSync } from "node:zlib";

export const GZIP_MAGIC = Buffer.from([0x1f, 0x8b, 8]);
/** The most that one uncompressed block of deflate holds (RFC 1951, 3.2.4). */
export const MAX_STORED_BYTES = 65_535;

const PLAIN_HEADER = Buffer.from([...GZIP_MAGIC, 0, 0, 0, 0, 0, 0, 0xff]);
/** With an extra field, "Cr", whose four bytes follow: the member's length. */
const INDEXED_HEADER = Buffer.from([...GZIP_MAGIC, 4, 0, 0, 0, 0, 0, 0xff, 8, 0, 0x43, 0x72, 4, 0]);
const FIRST_BLOCK_AT = INDEXED_HEADER.length + 4;

function numbers(...values: number[]): Buffer {
  const bytes = Buffer.allocUnsafe(values.length * 4);
  values.forEach((value, index) => void bytes.writeUInt32LE(value % 2 ** 32, index * 4));
  return bytes;
}

const storedBlock = (bytes: Buffer, isLast: boolean): Buffer[] => [
  Buffer.from([Number(isLast), bytes.length, bytes.length >> 8, ~bytes.length, ~bytes.length >> 8]),
  bytes,
];

/** A member that states its length and leaves its `heads` uncompressed, so that listing an archive inflates nothing. */
export function indexedMember(heads: Buffer, rest: Buffer, level: number): Buffer[] {
  const isShort = rest.length <= (level === 0 ? MAX_STORED_BYTES : 256);
  const blocks = [
    ...storedBlock(heads, false),
    ...(isShort ? storedBlock(rest, true) : [deflateRawSync(rest, { level })]),
  ];
  const length = blocks.reduce((sum, block) => sum + block.length, FIRST_BLOCK_AT + 8);
  return [INDEXED_HEADER, numbers(length), ...blocks, numbers(crc32(rest, crc32(heads)), heads.length + rest.length)];
}

/** The heads and the length of the indexed member that `bytes` begin with, if it is one. Nothing is verified. */
export function peekIndexed(bytes: Buffer): [heads: Buffer, length: number] | undefined {
  const start = FIRST_BLOCK_AT + 5;
  if (bytes.length < start || INDEXED_HEADER.compare(bytes, 0, INDEXED_HEADER.length) !== 0) return undefined;
  return [
    bytes.subarray(start, start + bytes.readUInt16LE(FIRST_BLOCK_AT + 1)),
    bytes.readUInt32LE(INDEXED_HEADER.length),
  ];
}

/** Node has no synchronous stream, so each piece is deflated by itself and flushed to a byte boundary, which joins them. */
export function* streamedMember(pieces: Iterable<Buffer>, level: number): Generator<Buffer> {
  let [checksum, size] = [0, 0];
  yield PLAIN_HEADER;
  for (const piece of pieces) {
    checksum = crc32(piece, checksum);
    size += piece.length;
    yield deflateRawSync(piece, { level, finishFlush: constants.Z_SYNC_FLUSH });
  }
  yield* storedBlock(Buffer.alloc(0), true);
  yield numbers(checksum, size);
}
