import type { Transform } from "node:stream";
import {
  constants,
  crc32,
  createBrotliDecompress,
  createInflate,
  createInflateRaw,
  gunzipSync,
  type Zlib,
} from "node:zlib";
import { refusal } from "../errors.ts";

/** Gives the next piece of a body, or `undefined` at its end. */
export type Read = () => Promise<Buffer | undefined>;

/** A body that can be looked into. */
class Input {
  readonly #read: Read;
  #ahead: Buffer | undefined;
  /** What the source threw, which must not pass for damage to the coding. */
  failure: unknown;

  constructor(read: Read) {
    this.#read = read;
  }

  async next(): Promise<Buffer | undefined> {
    const ahead = this.#ahead;
    this.#ahead = undefined;
    if (ahead?.length) return ahead;
    return this.#read().catch((error: unknown) => {
      this.failure = error;
      throw error;
    });
  }

  /** At least `count` bytes, unless the body ends first. */
  async peek(count: number): Promise<Buffer> {
    let ahead = (await this.next()) ?? Buffer.alloc(0);
    while (ahead.length < count) {
      const more = await this.next();
      if (!more) break;
      ahead = Buffer.concat([ahead, more]);
    }
    this.#ahead = ahead;
    return ahead;
  }

  async skip(count: number): Promise<void> {
    this.#ahead = (await this.peek(count)).subarray(count);
  }

  putBack(bytes: Buffer): void {
    this.#ahead = bytes;
  }
}

async function* rest(input: Input): AsyncGenerator<Buffer> {
  for (let chunk = await input.next(); chunk; chunk = await input.next()) yield chunk;
}

/** Runs a zlib stream up to its own end, and leaves what follows in the input. */
async function* through(engine: Transform & Zlib, input: Input): AsyncGenerator<Buffer> {
  const feed = async (): Promise<void> => {
    let fed = 0;
    for await (const chunk of rest(input)) {
      await new Promise((written) => engine.write(chunk, written));
      fed += chunk.length;
      if (engine.bytesWritten < fed) return input.putBack(chunk.subarray(engine.bytesWritten - fed));
    }
    engine.end();
  };
  const fed = feed().catch((error: Error) => engine.destroy(error));
  yield* engine.iterator({ destroyOnReturn: false });
  await fed;
  engine.destroy();
}

const ZLIB = { chunkSize: 4 * constants.Z_DEFAULT_CHUNK };
const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Node's Gunzip loses the last of its output if text follows the stream, so RFC 1952's framing is read here. */
async function* gzip(input: Input): AsyncGenerator<Buffer> {
  if (!isGzip(await input.peek(2))) return yield* rest(input);
  do {
    const flags = (await input.peek(4)).readUInt8(3);
    await input.skip(10);
    if (flags & 4) await input.skip(2 + (await input.peek(2)).readUInt16LE());
    for (const text of [8, 16]) if (flags & text) await input.skip((await input.peek(4096)).indexOf(0) + 1);
    if (flags & 2) await input.skip(2);
    let checksum = 0;
    for await (const chunk of through(createInflateRaw(ZLIB), input)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    // Browsers read a stream that is complete but for its trailer.
    const trailer = await input.peek(8);
    if (trailer.length >= 4 && trailer.readUInt32LE() !== checksum) throw new Error("its checksum does not match");
    await input.skip(8);
  } while (isGzip(await input.peek(2)));
}

/** Servers disagree on whether "deflate" has zlib's header (RFC 1950), whose first two bytes are a multiple of 31. */
async function* deflate(input: Input): AsyncGenerator<Buffer> {
  const [first = 0, second = 0] = await input.peek(2);
  const hasHeader = (first & 15) === 8 && (first * 256 + second) % 31 === 0;
  yield* through(hasHeader ? createInflate(ZLIB) : createInflateRaw(ZLIB), input);
}

async function* zstd(input: Input): AsyncGenerator<Buffer> {
  const { Decompress } = await import("fzstd");
  const output: Buffer[] = [];
  const engine = new Decompress((bytes) => output.push(Buffer.from(bytes)));
  for await (const chunk of rest(input)) {
    // Four bytes can stand for 128 KiB, so small slices let the size limit act in time.
    for (let at = 0; at < chunk.length; at += 256) {
      engine.push(chunk.subarray(at, at + 256));
      yield* output.splice(0);
    }
  }
  engine.push(new Uint8Array(), true);
  yield* output;
}

const DECODERS = new Map<string, (input: Input) => AsyncGenerator<Buffer>>([
  ["gzip", gzip],
  ["x-gzip", gzip],
  ["deflate", deflate],
  ["br", (input) => through(createBrotliDecompress(ZLIB), input)],
  ["zstd", zstd],
]);

async function* decoded(coding: string, input: Input): AsyncGenerator<Buffer, undefined> {
  try {
    // HEAD, 204 and 304 replies name a coding and have no body.
    if ((await input.peek(1)).length > 0) yield* DECODERS.get(coding)?.(input) ?? [];
  } catch (error) {
    const message = `The ${coding} content is damaged or cut short (${(error as Error).message})`;
    throw input.failure ?? refusal("CRAWL_BAD_CODING", message, error);
  }
}

/** Undoes a Content-Encoding. A coding that is not known, such as "none" or "utf-8", passes through. */
export function decode(read: Read, contentEncoding: string | undefined): Read {
  const codings =
    contentEncoding
      ?.toLowerCase()
      .split(/\s*,\s*/)
      .filter((coding) => DECODERS.has(coding)) ?? [];
  if (codings.length > 5) throw refusal("CRAWL_BAD_CODING", "The reply is compressed more than 5 times over");
  return codings.reduceRight((source, coding) => {
    const chunks = decoded(coding, new Input(source));
    return async () => (await chunks.next()).value;
  }, read);
}

/** Gives a gzip file as it is, unless the server really has compressed it a second time. */
export function keepArchive(read: Read): Read {
  const input = new Input(read);
  const raw: Read = () => input.next();
  let chosen: Read | undefined;
  return async () => {
    chosen ??= holdsGzip(await input.peek(1024)) ? decode(raw, "gzip") : raw;
    return chosen();
  };
}

function holdsGzip(start: Buffer): boolean {
  try {
    return isGzip(gunzipSync(start.subarray(0, 1024), { finishFlush: constants.Z_SYNC_FLUSH }));
  } catch {
    return false;
  }
}
