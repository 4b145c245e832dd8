import { DecodeStream } from "encoding-sniffer";
import { type Faults, Unreadable } from "../faults.ts";
import { gunzip } from "./gunzip.ts";

/** A whole document, or its chunks. */
export type SitemapInput = string | Uint8Array | AsyncIterable<Uint8Array | string>;

const SLICE = 32_768;

/** Gives a document's text in short pieces. The text that precedes an error is given before it is thrown. */
export async function* decode(input: SitemapInput, maxBytes: number, faults: Faults): AsyncGenerator<string> {
  const chunks = limit(typeof input === "string" || ArrayBuffer.isView(input) ? [input] : input, maxBytes);
  let next = await chunks.next();
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for (; !next.done && typeof next.value !== "string"; next = await chunks.next()) yield next.value;
  }
  try {
    for (; !next.done; next = await chunks.next()) {
      if (typeof next.value !== "string") yield* decodeBytes(bytes(), maxBytes, faults);
      const text = next.value;
      if (typeof text !== "string") return;
      for (let at = 0; at < text.length; at += SLICE) yield text.slice(at, at + SLICE);
    }
  } finally {
    await chunks.return(undefined);
  }
}

async function* decodeBytes(
  source: AsyncIterable<Uint8Array>,
  maxBytes: number,
  faults: Faults,
): AsyncGenerator<string> {
  let bytes = source;
  // A .gz file may be compressed again by its generator, and once more by the server.
  for (let layer = 0; layer < 3; layer++) bytes = limit(gunzip(bytes, faults), maxBytes);

  const decoder = new DecodeStream({ defaultEncoding: "utf-8" });
  let failure: { error: unknown } | undefined;
  try {
    for await (const chunk of bytes) {
      for (let at = 0; at < chunk.length; at += SLICE) {
        decoder.write(chunk.subarray(at, at + SLICE));
        for (let text = decoder.read(); text !== null; text = decoder.read()) yield text;
      }
    }
  } catch (error) {
    failure = { error };
  }
  yield* decoder.end();
  if (failure) throw failure.error;
}

/** A document is larger than it may be. */
export class TooLarge extends Unreadable {}

function cut(chunk: Uint8Array | string, size: number): Uint8Array | string {
  if (typeof chunk !== "string") return chunk.subarray(0, size);
  return chunk.slice(0, new TextEncoder().encodeInto(chunk, new Uint8Array(size)).read);
}

async function* limit<Chunk extends Uint8Array | string>(
  source: AsyncIterable<Chunk> | Iterable<Chunk>,
  maxBytes: number,
): AsyncGenerator<Chunk> {
  let room = maxBytes;
  for await (const chunk of source) {
    const size = Buffer.byteLength(chunk);
    yield size > room ? (cut(chunk, room) as Chunk) : chunk;
    room -= size;
    if (room < 0) throw new TooLarge(`is larger than the limit of ${maxBytes} bytes (raise maxBytes to read the rest)`);
  }
}
