import { archiveError, messageOf } from "../errors.ts";
import { type Answer, answerOf } from "./exchanges.ts";
import { fieldOf } from "./head.ts";
import { type Place, startOf } from "./records.ts";
import { START_BYTES } from "./source.ts";

/** An answer that has been read again from its record. */
export interface Stored extends Omit<Answer, "bodyAt"> {
  /** Why the archive has only a part of the body, if it says so. */
  truncated: string | undefined;
  /** Without chunked framing, but with any Content-Encoding. */
  body: AsyncGenerator<Buffer>;
  /** To be called, whether or not the body was read. */
  close: () => void;
}

async function* slice(first: Buffer, rest: AsyncGenerator<Buffer>, start: number, end: number): AsyncGenerator<Buffer> {
  let at = 0;
  for (let chunk: Buffer | undefined = first; chunk; chunk = at < end ? (await rest.next()).value : undefined) {
    const part = chunk.subarray(Math.max(start - at, 0), end - at);
    if (part.length > 0) yield part;
    at += chunk.length;
  }
  // A checksum comes last.
  while (!(await rest.next()).done);
}

const SIZE_LINE = /^(?:\r?\n)?[ \t]*([\da-f]{1,15})[ \t]*(?:;[^\n]*)?\r?\n/i;
const MAX_LINE_BYTES = 1024;

/** Many tools keep the Transfer-Encoding header of a body that they have joined, so one with no framing passes as it is. */
async function* unchunked(framed: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer = Buffer.alloc(0);
  async function more(): Promise<boolean> {
    const { value } = await framed.next();
    if (value) held = held.length === 0 ? value : Buffer.concat([held, value]);
    return value !== undefined;
  }
  for (let isFirst = true; ; isFirst = false) {
    while (held.length < MAX_LINE_BYTES && (await more()));
    const [line, size = ""] = SIZE_LINE.exec(held.toString("latin1", 0, MAX_LINE_BYTES)) ?? [];
    if (line === undefined) {
      if (!isFirst && held.length > 20)
        throw archiveError("CRAWL_BAD_ARCHIVE", "A chunk's size is wrong in the archive");
      if (isFirst && held.length > 0) yield held;
      return isFirst ? yield* framed : undefined;
    }
    held = held.subarray(line.length);
    let left = Number.parseInt(size, 16);
    if (left === 0) return;
    while (left > 0 && (held.length > 0 || (await more()))) {
      const part = held.subarray(0, left);
      held = held.subarray(part.length);
      left -= part.length;
      yield part;
    }
  }
}

async function* bytesOf({ source, offset, end }: Place): AsyncGenerator<Buffer> {
  try {
    yield* source.read(offset, end);
  } catch (error) {
    throw archiveError(
      "CRAWL_BAD_ARCHIVE",
      `Its record at byte ${offset} of ${source.name} cannot be read: ${messageOf(error)}`,
    );
  }
}

export async function readStored(place: Place): Promise<Stored> {
  const { source } = place;
  const bytes = bytesOf(place);
  let first: Buffer = Buffer.alloc(0);
  while (first.length < START_BYTES) {
    const { value } = await bytes.next();
    if (!value) break;
    first = first.length === 0 ? value : Buffer.concat([first, value]);
  }
  const close = (): void => void bytes.return(undefined).catch(() => {});
  const record = startOf(first);
  const answer = record && answerOf(record);
  if (!record || !answer) {
    close();
    throw archiveError("CRAWL_BAD_ARCHIVE", `${source.name} has changed since the crawl began`);
  }
  const { status, statusText, headers, bodyAt } = answer;
  const framed = slice(first, bytes, record.blockAt + bodyAt, record.blockAt + record.length);
  const body = /chunked/i.test(fieldOf(headers, "transfer-encoding") ?? "") ? unchunked(framed) : framed;
  return { status, statusText, headers, truncated: fieldOf(record.fields, "warc-truncated"), body, close };
}
