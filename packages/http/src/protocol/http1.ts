import type { Socket } from "node:net";
import type { Client, Dispatcher } from "undici";
// @ts-expect-error It has no types here. undici's main entry also loads fetch and WebSocket, in four times the time.
import UntypedClient from "undici/lib/dispatcher/client.js";
import { codeOf, cutShort, malformed } from "../errors.ts";
import { pathOf } from "../url.ts";
import type { Connection, Message, Receiver } from "./connection.ts";
import { joinFields } from "./fields.ts";
import { Mender } from "./mender.ts";

/** HTTP/1.1, spoken by undici on a socket that is already open. */
export class Http1 implements Connection {
  readonly #socket: Socket;
  readonly #mender: Mender;
  readonly #client: Client;
  readonly #proxyHeaders: Record<string, string> | undefined;
  #controller: Dispatcher.DispatchController | undefined;

  /** With `proxyHeaders`, the socket leads to a proxy that takes requests for any origin. */
  constructor(socket: Socket, origin: string, maxHeaderBytes: number, proxyHeaders?: Record<string, string>) {
    this.#socket = socket;
    this.#mender = new Mender(socket, maxHeaderBytes);
    this.#proxyHeaders = proxyHeaders;
    this.#client = new (UntypedClient as typeof Client)(origin, {
      // The mender has judged the size already, and escaping may triple it.
      maxHeaderSize: Math.min(Math.ceil(3 * maxHeaderBytes), 2 ** 31),
      // Each exchange keeps its own time.
      headersTimeout: 0,
      bodyTimeout: 0,
      // undici asks again if the socket closes under a waiting request. It must not get its answer synchronously.
      connect: (_, callback) =>
        queueMicrotask(() => (this.isOpen ? callback(null, socket) : callback(cutShort("other side closed"), null))),
    });
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  send({ url, method, headers, body }: Message, receiver: Receiver): void {
    this.#mender.expectReply();
    const extra = this.#proxyHeaders;
    const request = extra
      ? { path: url.origin + pathOf(url), method, headers: { host: url.host, ...headers, ...extra }, body }
      : { path: pathOf(url), method, headers, body };
    this.#client.dispatch(request, {
      onRequestStart: (controller) => {
        this.#controller = controller;
      },
      onResponseStart: ({ rawHeaders }, status, fields, statusText = "") =>
        receiver.onHead(status, joinFields(fields), { statusText, fields: rawHeaders as Buffer[] }),
      onResponseData: (_, chunk) => receiver.onData(chunk),
      onResponseEnd: () => this.#end(receiver, undefined),
      onResponseError: (_, error) => this.#end(receiver, causeOf(error)),
    });
  }

  pause(): void {
    this.#controller?.pause();
  }

  resume(): void {
    this.#controller?.resume();
  }

  close(): void {
    this.#socket.destroy();
  }

  #end(receiver: Receiver, error: Error | undefined): void {
    // It holds the raw headers, and through them a whole socket buffer.
    this.#controller = undefined;
    receiver.onEnd(error);
  }
}

function causeOf(error: Error): Error {
  if (/^UND_ERR_(?:SOCKET|INFO|RES_CONTENT_LENGTH_MISMATCH)$/.test(codeOf(error))) return cutShort(error.message);
  if (error.name !== "HTTPParserError") return error;
  // The mender has respelt all else, so the parser can only meet an early end or a chunk that made no sense.
  return /EOF/.test(error.message) ? cutShort("other side closed") : malformed("a chunk's size is wrong");
}
