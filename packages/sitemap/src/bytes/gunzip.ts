import { crc32, createInflateRaw } from "node:zlib";
import { type Faults, Unreadable } from "../faults.ts";
import { ByteQueue } from "./byte-queue.ts";

// Deflate expands at most about 1,000 times, so this bounds what is held at once.
const BLOCK = 8192;
const OUTPUT = 512 * 1024;
const FLAG = { headerCrc: 2, extra: 4, name: 8, comment: 16 };

/**
 * Inflates a stream if it is gzip, and passes it on if not. The framing (RFC 1952) is read here because Node's
 * `Gunzip` discards the last of its output when text follows the stream, as a cache's signature often does.
 */
export async function* gunzip(source: AsyncIterable<Uint8Array>, faults: Faults): AsyncGenerator<Uint8Array> {
  const input = new ByteQueue(source);
  try {
    if (await atMember(input)) {
      do yield* member(input);
      while (await atMember(input));
      if ((await input.take(BLOCK)).some((byte) => byte > 32)) faults.note("has junk after its gzip stream");
    } else {
      for (let chunk = await input.next(); chunk; chunk = await input.next()) yield chunk;
    }
  } finally {
    await input.close();
  }
}

async function atMember(input: ByteQueue): Promise<boolean> {
  const magic = await input.take(2);
  input.putBack(magic);
  return magic[0] === 0x1f && magic[1] === 0x8b;
}

async function* member(input: ByteQueue): AsyncGenerator<Uint8Array> {
  await skipHeader(input);
  const output: Buffer[] = [];
  const inflater = createInflateRaw({ chunkSize: OUTPUT }).on("data", (chunk: Buffer) => output.push(chunk));
  let settle: (error?: Error | null) => void = () => {};
  inflater.on("error", (error) => settle(error));
  async function inflateBlock(): Promise<{ chunks: Buffer[]; error?: Error | null; isLast: boolean }> {
    const block = await input.take(BLOCK);
    if (block.length === 0) return { chunks: [], isLast: true };
    const before = inflater.bytesWritten;
    const error = await new Promise<Error | null | undefined>((resolve) => {
      settle = resolve;
      inflater.write(block, resolve);
    });
    const unused = block.subarray(inflater.bytesWritten - before);
    input.putBack(unused);
    return { chunks: output.splice(0), error, isLast: unused.length > 0 || Boolean(error) };
  }
  let checksum = 0;
  try {
    for (let ahead: ReturnType<typeof inflateBlock> | undefined; ; ) {
      const { chunks, error, isLast } = await (ahead ?? inflateBlock());
      // Another thread inflates the next block while this one is parsed.
      ahead = !isLast && input.has(BLOCK) ? inflateBlock() : undefined;
      for (const chunk of chunks) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (error) throw new Unreadable(`has a damaged gzip stream (${error.message})`);
      if (isLast) break;
    }
  } finally {
    inflater.destroy();
  }
  if ((await exactly(input, 8)).readUInt32LE() !== checksum) throw new Unreadable("fails its gzip checksum");
}

async function skipHeader(input: ByteQueue): Promise<void> {
  const flags = (await exactly(input, 10)).readUInt8(3);
  if (flags & FLAG.extra) await exactly(input, (await exactly(input, 2)).readUInt16LE());
  for (const flag of [FLAG.name, FLAG.comment]) {
    if (!(flags & flag)) continue;
    const block = await input.take(BLOCK);
    if (!block.includes(0)) throw new Unreadable("has a damaged gzip header");
    input.putBack(block.subarray(block.indexOf(0) + 1));
  }
  if (flags & FLAG.headerCrc) await exactly(input, 2);
}

async function exactly(input: ByteQueue, count: number): Promise<Buffer> {
  const bytes = await input.take(count);
  if (bytes.length === count) return bytes;
  // If a broken connection is the cause, this throws its error.
  await input.next();
  throw new Unreadable("is cut short inside its gzip stream");
}
