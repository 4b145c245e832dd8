import type { Socket } from "node:net";
import { malformed, refusal } from "../errors.ts";
import { beginsPlainly, mendHead } from "./mend-head.ts";

const LINE_FEED = 10;
const SIZE_LINE = /^[ \t]*(?:0x)?([\da-f]{1,32})[ \t]*(?:;.*)?\r?\n$/is;
const isBlank = (line: string): boolean => line === "\r\n" || line === "\n";

/** The kind of line that comes next. With `nothing`, bytes pass as they are. */
type Expected = "status" | "header" | "chunk size" | "chunk end" | "trailer" | "nothing";

/**
 * Sits between a socket and undici, whose parser has no lenient mode, and respells the lines of each reply: its head
 * and its chunk sizes. The content passes untouched. Node's lenient parser would not do: it refuses a repeated
 * Content-Length, a line that is no header, and chunks with bare line feeds.
 */
export class Mender {
  readonly #maxBytes: number;
  readonly #pass: (bytes: Buffer | null) => boolean;
  #expected: Expected = "nothing";
  #line = "";
  #head = "";
  /** What has been read of the head, or since the last content. */
  #lineBytes = 0;
  #chunkBytesLeft = 0;
  #hasRoom = true;

  constructor(socket: Socket, maxHeaderBytes: number) {
    this.#maxBytes = maxHeaderBytes;
    this.#pass = socket.push.bind(socket);
    // A socket hands all that it reads to `push`. A stream wrapped around it would buffer everything a second time.
    socket.push = (bytes: Buffer | null): boolean => {
      try {
        return bytes ? this.#read(bytes) : this.#end();
      } catch (error) {
        socket.destroy(error as Error);
        return false;
      }
    };
  }

  expectReply(): void {
    this.#expected = "status";
    this.#line = "";
    this.#lineBytes = this.#chunkBytesLeft = 0;
  }

  #read(bytes: Buffer): boolean {
    if (this.#expected === "status" && this.#lineBytes === 0 && beginsPlainly(bytes, this.#maxBytes))
      this.#expected = "nothing";
    this.#hasRoom = true;
    for (let at = 0, end = 0; at < bytes.length; at = end) {
      if (this.#expected === "nothing") return this.#pass(at > 0 ? bytes.subarray(at) : bytes);
      if (this.#chunkBytesLeft > 0) {
        end = Math.min(at + this.#chunkBytesLeft, bytes.length);
        this.#chunkBytesLeft -= end - at;
        this.#lineBytes = 0;
        this.#hasRoom = this.#pass(bytes.subarray(at, end));
        continue;
      }
      end = bytes.indexOf(LINE_FEED, at) + 1 || bytes.length;
      this.#lineBytes += end - at;
      if (this.#lineBytes > this.#maxBytes)
        throw refusal("CRAWL_TOO_LARGE", `The headers are over the limit of ${this.#maxBytes} bytes (maxHeaderBytes)`);
      this.#line += bytes.toString("latin1", at, end);
      if (bytes[end - 1] !== LINE_FEED) break;
      this.#expected = this.#take(this.#line);
      this.#line = "";
    }
    return this.#hasRoom;
  }

  /** Deals with one line, and says what follows it. */
  #take(line: string): Expected {
    switch (this.#expected) {
      case "status":
        if (isBlank(line)) return "status";
        this.#head = line.slice(startOfStatus(line));
        return "header";
      case "header":
        this.#head += line;
        return isBlank(line) ? this.#endHead() : "header";
      case "chunk size": {
        const size = Number.parseInt(SIZE_LINE.exec(line)?.[1] ?? "", 16);
        if (size === 0) return "trailer";
        if (!Number.isSafeInteger(size)) return this.#write("?", "nothing");
        this.#chunkBytesLeft = size;
        return this.#write(`${size.toString(16)}\r\n`, "chunk end");
      }
      // undici refuses the "?" in its turn, after it has delivered the content that was sound.
      case "chunk end":
        return isBlank(line) ? this.#write("\r\n", "chunk size") : this.#write("?", "nothing");
      default:
        return isBlank(line) ? this.#write("0\r\n\r\n", "nothing") : "trailer";
    }
  }

  #endHead(): Expected {
    const { status, chunked, text } = mendHead(this.#head);
    this.#head = "";
    if (status < 200) return "status";
    this.#lineBytes = 0;
    return this.#write(text, chunked ? "chunk size" : "nothing");
  }

  #write(text: string, next: Expected): Expected {
    this.#hasRoom = this.#pass(Buffer.from(text, "latin1"));
    return next;
  }

  #end(): boolean {
    if (this.#expected === "status" && !"HTTP".startsWith(this.#line.trim())) startOfStatus(this.#line);
    // The last chunk has come, so the content is whole.
    if (this.#expected === "trailer") this.#write("0\r\n\r\n", "nothing");
    return this.#pass(null);
  }
}

/** Browsers pass over up to four stray bytes, such as a byte order mark. */
function startOfStatus(line: string): number {
  const start = line.slice(0, 8).search(/HTTP/i);
  if (start < 0) throw malformed("it does not begin with a status line");
  return start;
}
