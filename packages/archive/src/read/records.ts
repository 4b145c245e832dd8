import { statSync } from "node:fs";
import { messageOf, optionError } from "../errors.ts";
import { GZIP_MAGIC } from "../members.ts";
import { fieldOf, type Head, parseHead } from "./head.ts";
import { Source, START_BYTES } from "./source.ts";

/** Where a record is, so that it can be read again. */
export interface Place {
  source: Source;
  offset: number;
  end: number;
}

/** What the first bytes of a record tell. */
export interface RecordStart {
  fields: Head["fields"];
  /** Where the block begins, and its length. */
  blockAt: number;
  length: number;
  /** The block, or its first part if it is large. */
  block: Buffer;
}

const VERSION = Buffer.from("WARC/");
/** Writers end a record with two blank lines, or fewer, or more. */
const MAX_BLANK_BYTES = 64;

/** Passes over blank lines and byte order marks. */
function textAt(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && ((bytes[at] as number) <= 32 || bytes[at] === 0xef)) at += bytes[at] === 0xef ? 3 : 1;
  return at;
}

export function startOf(bytes: Buffer): RecordStart | undefined {
  const at = textAt(bytes, 0);
  const head = /^WARC\//i.test(bytes.toString("latin1", at, at + 5)) ? parseHead(bytes, at, "utf8") : undefined;
  const declared = head && fieldOf(head.fields, "content-length");
  if (!head || !declared || !/^\d{1,15}$/.test(declared)) return undefined;
  const length = Number(declared);
  return { fields: head.fields, blockAt: head.end, length, block: bytes.subarray(head.end, head.end + length) };
}

/** A record that is cut inside its head runs into the head of the next. */
const hasTwoHeads = ({ fields }: RecordStart): boolean =>
  fields.filter(([name]) => /^warc-type$/i.test(name)).length > 1;

const OTHER_FORMATS: [RegExp, string][] = [
  [/^PK/, "It is a ZIP file, as a WACZ is: unzip it, and give the files in its archive/ folder."],
  [/^(?:\(\xb5\/\xfd|.\*M)/s, "It is compressed with zstd: decompress it first."],
  [/^filedesc:/, "It is an ARC file: convert it to WARC first."],
  [/^(?:\xff\xfe|\xfe\xff)/, "It was saved as UTF-16 text, which changes its bytes."],
];

function notWarc(name: string, start: Buffer): Error {
  const advice = OTHER_FORMATS.find(([pattern]) => pattern.test(start.toString("latin1", 0, 16)))?.[1];
  return optionError(
    `${name} is not a WARC file. ${advice ?? (start.length > 0 ? "It has no record." : "It is empty.")}`,
  );
}

function open(path: string): Source {
  try {
    if (!statSync(path).isFile()) throw new Error("it is not a file. Name the WARC files themselves.");
    return new Source(path);
  } catch (error) {
    throw optionError(
      `Cannot read ${path}: ${Object(error).code === "ENOENT" ? "there is no such file." : messageOf(error)}`,
    );
  }
}

/** One pass over a file. After damage, it goes on at the next sound record. */
export class Scan {
  /** To be closed once no record is to be read any more. */
  readonly sources: Source[];
  readonly #path: string;
  #firstBytes: Buffer | undefined;
  #damage: string | undefined;

  constructor(path: string) {
    this.#path = path;
    this.sources = [open(path)];
  }

  async *records(warn: (message: string) => void): AsyncGenerator<Place & RecordStart> {
    const [source] = this.sources as [Source];
    let count = 0;
    for await (const record of source.isGzip ? this.#members(source) : this.#plain(source)) {
      count++;
      yield record;
    }
    for (const each of this.sources) each.rest();
    const first = this.#firstBytes ?? Buffer.alloc(0);
    const isCutWarc = this.#damage && (first.subarray(0, 5).equals(VERSION) || (source.isGzip && first.length === 0));
    if (count === 0 && !isCutWarc) throw notWarc(this.#path, first);
    if (this.#damage) warn(`${this.#path} is cut or damaged ${this.#damage}. Its sound records were read: ${count}.`);
  }

  #note(offset: number, why: unknown): void {
    this.#damage ??= `at byte ${offset} (${messageOf(why)})`;
  }

  *#plain(source: Source): Generator<Place & RecordStart> {
    this.#firstBytes ??= Buffer.from(source.ahead(0).subarray(0, 16));
    // A ZIP file may hold a WARC as it is, along with compressed ones that would be missed.
    if (this.#firstBytes.toString("latin1", 0, 2) === "PK") return;
    const isBoundary = (at: number): boolean => {
      const next = at <= source.size ? source.ahead(at).subarray(0, MAX_BLANK_BYTES) : undefined;
      const text = next?.toString("latin1", textAt(next, 0)).slice(0, 5);
      return text !== undefined && "WARC/".startsWith(text.toUpperCase());
    };
    for (let offset = 0; offset < source.size; ) {
      const bytes = source.ahead(offset).subarray(0, START_BYTES);
      const read = startOf(bytes);
      const start = read && !hasTwoHeads(read) ? read : undefined;
      const end = start ? offset + start.blockAt + start.length : offset + bytes.length;
      if (start && isBoundary(end)) yield { source, offset, end, ...start };
      else if (start || textAt(bytes, 0) < bytes.length) {
        const why =
          end > source.size
            ? "the file ends inside a record"
            : "a record is not as long as it says, as when line ends have been converted";
        this.#note(offset, start ? why : "no record begins there");
        offset = source.find(VERSION, offset + textAt(bytes, 0) + 1);
        continue;
      }
      offset = end;
    }
  }

  async *#members(source: Source): AsyncGenerator<Place & RecordStart> {
    for (let offset = 0; offset < source.size; ) {
      const [heads, next = 0] = source.peek(offset) ?? [];
      const known = heads && startOf(heads);
      if (known) {
        yield { source, offset, end: next, ...known };
        offset = next;
        continue;
      }
      let found: Awaited<ReturnType<typeof measure>>;
      try {
        found = await measure(source.member(offset));
      } catch (error) {
        // A file that was gzipped as a whole and then cut may still begin with sound records.
        if (offset === 0 && source.find(GZIP_MAGIC, 1) === source.size) return yield* this.#unpacked(source, 0);
        if (source.ahead(offset).some((byte) => byte > 32)) this.#note(offset, error);
        offset = source.find(GZIP_MAGIC, offset + 1);
        continue;
      }
      const { start, size, end } = found;
      if (end === undefined || (size > 0 && (!start || size < start.blockAt + start.length)))
        return yield* this.#unpacked(source, offset);
      this.#firstBytes ??= VERSION;
      if (start) yield { source, offset, end, ...start };
      offset = end;
    }
  }

  async *#unpacked(source: Source, offset: number): AsyncGenerator<Place & RecordStart> {
    const plain = await source.unpacked(offset, (error) => this.#note(offset, error));
    this.sources.push(plain);
    yield* this.#plain(plain);
  }
}

/** Reads a gzip member to its end. It gives up, with no `end`, once the member proves to hold other than one record. */
async function measure(
  member: AsyncGenerator<Buffer, number>,
): Promise<{ start: RecordStart | undefined; size: number; end?: number }> {
  let first: Buffer = Buffer.alloc(0);
  let start: RecordStart | undefined;
  let size = 0;
  for (let step = await member.next(); ; step = await member.next()) {
    if (step.done) return { start, size, end: step.value };
    size += step.value.length;
    if (first.length < START_BYTES) {
      first = first.length === 0 ? step.value : Buffer.concat([first, step.value]);
      start = startOf(first);
    }
    if (size > (start ? start.blockAt + start.length + MAX_BLANK_BYTES : START_BYTES)) {
      await member.return(0);
      return { start, size };
    }
  }
}
