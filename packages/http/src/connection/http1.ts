import type { Socket } from "node:net";
import type { Client } from "undici";
// @ts-expect-error It has no types here. undici's main entry also loads fetch and WebSocket, in three times the time.
import UntypedClient from "undici/lib/dispatcher/client.js";
import { httpError } from "../errors.ts";
import { type Connection, type Message, pathOf, type Receiver } from "./connection.ts";
import { Mender } from "./mender.ts";
import { proxyHeaders } from "./tunnel.ts";

/** HTTP/1.1, spoken by undici on a socket that is already open. */
export class Http1 implements Connection {
  readonly #socket: Socket;
  readonly #mender: Mender;
  readonly #client: Client;
  readonly #proxyHeaders: Record<string, string> | undefined;

  /** With a `forwarder`, the socket leads to that proxy, which takes requests for any origin. */
  constructor(socket: Socket, origin: string, maxHeaderBytes: number, forwarder: URL | undefined) {
    this.#socket = socket;
    this.#mender = new Mender(socket, maxHeaderBytes);
    this.#proxyHeaders = forwarder && proxyHeaders(forwarder);
    this.#client = new (UntypedClient as typeof Client)(origin, {
      // The mender has judged the size already, and escaping may triple it.
      maxHeaderSize: Math.min(Math.ceil(3 * maxHeaderBytes), 2 ** 31),
      // Each exchange keeps its own time.
      headersTimeout: 0,
      bodyTimeout: 0,
      // undici asks again if the socket closes under a waiting request. It must not get its answer synchronously.
      connect: (_, callback) =>
        queueMicrotask(() =>
          socket.destroyed ? callback(httpError("UND_ERR_SOCKET", "other side closed"), null) : callback(null, socket),
        ),
    });
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  send({ url, method, headers, body }: Message, receiver: Receiver): void {
    this.#mender.expectReply();
    const extra = this.#proxyHeaders;
    this.#client.dispatch(
      extra
        ? { path: url.origin + pathOf(url), method, headers: { host: url.host, ...headers, ...extra }, body }
        : { path: pathOf(url), method, headers, body },
      receiver,
    );
  }

  close(): void {
    this.#socket.destroy();
  }
}
