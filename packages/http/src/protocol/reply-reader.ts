import { cutShort, malformed, refusal } from "../errors.ts";
import type { Receiver } from "./connection.ts";
import { readHead, trimmed } from "./head.ts";

const LINE_FEED = 10;
const SIZE_LINE = /^[ \t]*(?:0x)?([\da-f]{1,32})[ \t]*(?:;.*)?\r?\n$/is;
const isBlank = (line: string): boolean => line === "\r\n" || line === "\n";

/** The kind of line that comes once the content that is due has been read. */
type Expected = "status" | "header" | "chunk size" | "chunk end" | "trailer" | "nothing";

/** Reads one HTTP/1 reply. The parsers of Node and undici both refuse replies that every browser reads. */
export class ReplyReader {
  /** Whether the connection can carry another request after this reply. */
  keepsAlive = false;
  readonly #method: string;
  readonly #maxHeaderBytes: number;
  readonly #receiver: Receiver;
  #expected: Expected = "status";
  #line = "";
  #head: string[] = [];
  /** What has been read of the head, or since the last content. */
  #lineBytes = 0;
  #contentDue = 0;

  constructor(method: string, maxHeaderBytes: number, receiver: Receiver) {
    this.#method = method;
    this.#maxHeaderBytes = maxHeaderBytes;
    this.#receiver = receiver;
  }

  /** Takes the next bytes, and says whether the reply is whole. */
  read(bytes: Buffer): boolean {
    let at = 0;
    while (at < bytes.length && !this.#isWhole())
      at = this.#contentDue > 0 ? this.#readContent(bytes, at) : this.#readLine(bytes, at);
    if (at < bytes.length) this.keepsAlive = false;
    return this.#isWhole();
  }

  /** The server has closed the connection. Gives an error, unless that is how this reply ends. */
  end(): Error | undefined {
    if (this.#contentDue === Infinity || this.#expected === "trailer") return undefined;
    if (this.#expected === "nothing") return cutShort(`${this.#contentDue} bytes of its Content-Length are missing`);
    if (this.#expected.startsWith("chunk")) return cutShort("its last chunk is missing");
    if (this.#expected === "status" && !"HTTP".startsWith(this.#line.trim().slice(0, 4))) return notHttp();
    return cutShort(this.#lineBytes > 0 ? "in its headers" : "before its first byte");
  }

  #isWhole(): boolean {
    return this.#expected === "nothing" && this.#contentDue === 0;
  }

  #readContent(bytes: Buffer, at: number): number {
    const end = Math.min(at + this.#contentDue, bytes.length);
    this.#contentDue -= end - at;
    this.#lineBytes = 0;
    this.#receiver.onData(bytes.subarray(at, end));
    return end;
  }

  #readLine(bytes: Buffer, at: number): number {
    const end = bytes.indexOf(LINE_FEED, at) + 1 || bytes.length;
    this.#lineBytes += end - at;
    if (this.#lineBytes > this.#maxHeaderBytes)
      throw refusal(
        "CRAWL_TOO_LARGE",
        `The headers are over the limit of ${this.#maxHeaderBytes} bytes (maxHeaderBytes)`,
      );
    this.#line += bytes.toString("latin1", at, end);
    if (bytes[end - 1] === LINE_FEED) {
      this.#expected = this.#take(this.#line);
      this.#line = "";
    }
    return end;
  }

  /** Deals with one line, and says what follows it. */
  #take(line: string): Expected {
    switch (this.#expected) {
      case "status": {
        if (isBlank(line)) return "status";
        // Browsers pass over up to four stray bytes, such as a byte order mark.
        const start = line.slice(0, 8).search(/HTTP/i);
        if (start < 0) throw notHttp();
        this.#head = [line.slice(start)];
        return "header";
      }
      case "header":
        if (isBlank(line)) return this.#endHead();
        if (line[0] !== " " && line[0] !== "\t") this.#head.push(line.slice(0, line.endsWith("\r\n") ? -2 : -1));
        else this.#head.push(`${this.#head.pop()} ${trimmed(line)}`);
        return "header";
      case "chunk size": {
        const size = Number.parseInt(SIZE_LINE.exec(line)?.[1] ?? "", 16);
        if (!Number.isSafeInteger(size)) throw malformed("a chunk has no size");
        this.#contentDue = size;
        return size > 0 ? "chunk end" : "trailer";
      }
      case "chunk end":
        if (!isBlank(line)) throw malformed("a chunk is longer than its size");
        return "chunk size";
      default:
        return isBlank(line) ? "nothing" : "trailer";
    }
  }

  #endHead(): Expected {
    const { status, headers, framing, keepsAlive } = readHead(this.#head, this.#method);
    if (status < 200) return "status";
    this.keepsAlive = keepsAlive;
    this.#lineBytes = 0;
    this.#receiver.onHead(status, headers);
    if (framing === "chunks") return "chunk size";
    this.#contentDue = framing === "close" ? Infinity : framing;
    return "nothing";
  }
}

const notHttp = (): Error => malformed("it does not begin with a status line");
