import type { Socket } from "node:net";
import { cutShort } from "../errors.ts";
import { pathOf } from "../url.ts";
import { type Connection, lengthToSend, type Message, type Receiver } from "./connection.ts";
import { ReplyReader } from "./reply-reader.ts";

/** HTTP/1.1, on a socket that is already open. */
export class Http1 implements Connection {
  readonly #socket: Socket;
  readonly #maxHeaderBytes: number;
  readonly #proxyHeaders: Record<string, string> | undefined;
  #awaited: { reader: ReplyReader; receiver: Receiver } | undefined;

  /** With `proxyHeaders`, the socket leads to a proxy that takes requests for any origin. */
  constructor(socket: Socket, maxHeaderBytes: number, proxyHeaders?: Record<string, string>) {
    this.#socket = socket;
    this.#maxHeaderBytes = maxHeaderBytes;
    this.#proxyHeaders = proxyHeaders;
    socket
      .on("data", (bytes: Buffer) => this.#read(bytes))
      .on("end", () => this.#end(this.#awaited?.reader.end()))
      .on("error", (error) => this.#end(error))
      .on("close", () => this.#awaited && this.#end(cutShort("the connection was closed")))
      .resume();
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  send(message: Message, receiver: Receiver): void {
    if (!this.isOpen) throw cutShort("before its first byte");
    this.#awaited = { reader: new ReplyReader(message.method, this.#maxHeaderBytes, receiver), receiver };
    const head = headOf(message, this.#proxyHeaders);
    if (message.body) this.#socket.write(Buffer.concat([Buffer.from(head, "latin1"), Buffer.from(message.body)]));
    else this.#socket.write(head, "latin1");
  }

  pause(): void {
    this.#socket.pause();
  }

  resume(): void {
    this.#socket.resume();
  }

  close(): void {
    this.#socket.destroy();
  }

  #read(bytes: Buffer): void {
    const reader = this.#awaited?.reader;
    try {
      // Bytes that nobody asked for would pass for the start of the next reply.
      if (!reader) this.close();
      else if (reader.read(bytes)) this.#end(undefined, reader.keepsAlive && this.#socket.writableLength === 0);
    } catch (error) {
      this.#end(error as Error);
    }
  }

  #end(error: Error | undefined, keepsAlive = false): void {
    const receiver = this.#awaited?.receiver;
    this.#awaited = undefined;
    if (keepsAlive) this.resume();
    else this.close();
    receiver?.onEnd(error);
  }
}

function headOf(message: Message, proxyHeaders: Record<string, string> | undefined): string {
  const { url, method } = message;
  const headers = proxyHeaders ? { ...message.headers, ...proxyHeaders } : (message.headers ?? {});
  let head = `${method} ${proxyHeaders ? url.origin : ""}${pathOf(url)} HTTP/1.1\r\n`;
  head += `host: ${headers.host ?? url.host}\r\nconnection: ${headers.connection ?? "keep-alive"}\r\n`;
  for (const name in headers) if (!WRITTEN_APART.has(name)) head += `${name}: ${headers[name]}\r\n`;
  const length = lengthToSend(message);
  return length === undefined ? `${head}\r\n` : `${head}content-length: ${length}\r\n\r\n`;
}

const WRITTEN_APART = new Set(["host", "connection", "content-length", "transfer-encoding"]);
