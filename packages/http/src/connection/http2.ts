import { type ClientHttp2Session, connect, constants, type OutgoingHttpHeaders } from "node:http2";
import type { Socket } from "node:net";
import { httpError } from "../errors.ts";
import { type Connection, type Controller, type Message, pathOf, type Receiver } from "./connection.ts";

const WINDOW_BYTES = 512 * 1024;
/** A router may forget a connection that is idle for long, and tell neither end. */
const IDLE_MS = 60_000;
/** RFC 9113, 8.2.2, forbids these. */
const ONLY_FOR_HTTP1 = /^(?:host|connection|keep-alive|proxy-connection|transfer-encoding|upgrade)$/;

/** HTTP/2, by Node's own client: undici's answers a graceful GOAWAY by dropping the reply that is on its way. */
export class Http2 implements Connection {
  readonly #session: ClientHttp2Session;
  #idle: NodeJS.Timeout | undefined;

  constructor(socket: Socket, origin: string, maxHeaderBytes: number) {
    this.#session = connect(origin, {
      createConnection: () => socket,
      maxHeaderListPairs: 10_000,
      settings: {
        enablePush: false,
        initialWindowSize: WINDOW_BYTES,
        maxHeaderListSize: Math.min(Math.ceil(maxHeaderBytes), 2 ** 24),
      },
    })
      .once("connect", (session) => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES))
      .once("close", () => clearTimeout(this.#idle))
      // The stream hears of it too.
      .on("error", () => {});
  }

  get isOpen(): boolean {
    return !this.#session.closed && !this.#session.destroyed;
  }

  send(message: Message, receiver: Receiver): void {
    clearTimeout(this.#idle);
    const stream = this.#session.request(headersOf(message), { endStream: message.body === undefined });
    if (message.body !== undefined) stream.end(message.body);
    const controller: Controller = {
      pause: () => stream.pause(),
      resume: () => stream.resume(),
      abort: () => this.close(),
    };
    let [status, declared, received] = [0, Number.NaN, 0];
    let failure: Error | undefined;
    receiver.onRequestStart(controller);
    stream.on("response", (headers, _flags, raw?: string[]) => {
      status = Number(headers[":status"]);
      if (message.method !== "HEAD" && status !== 204 && status !== 304) declared = Number(headers["content-length"]);
      receiver.onResponseStart(controller, status, grouped(raw ?? []));
    });
    stream.on("data", (chunk: Buffer) => {
      received += chunk.length;
      receiver.onResponseData(controller, chunk);
    });
    stream.on("error", (error) => {
      failure = error;
    });
    // Node emits "end" for a stream that was cut, too.
    stream.on("close", () => {
      const endedWell = !failure && !stream.rstCode && Number.isNaN(declared);
      if (!status || !(endedWell || received === declared))
        return receiver.onResponseError(controller, causeOf(stream.rstCode, declared, received, failure));
      if (this.isOpen) this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
      receiver.onResponseEnd();
    });
  }

  close(): void {
    this.#session.destroy();
  }
}

function causeOf(resetCode: number, declared: number, received: number, failure: Error | undefined): Error {
  // The streams that a GOAWAY leaves out end with this code too.
  if (resetCode === constants.NGHTTP2_REFUSED_STREAM) return httpError("REFUSED_STREAM", "REFUSED_STREAM");
  if (resetCode === constants.NGHTTP2_ENHANCE_YOUR_CALM && failure) return failure;
  if (declared >= 0) return httpError("UND_ERR_RES_CONTENT_LENGTH_MISMATCH", `${received} of ${declared} bytes`);
  return failure ?? httpError("UND_ERR_SOCKET", "the HTTP/2 stream was closed");
}

function headersOf({ url, method, headers = {}, body }: Message): OutgoingHttpHeaders {
  const sent: OutgoingHttpHeaders = { ":method": method, ":authority": headers.host ?? url.host, ":path": pathOf(url) };
  for (const [name, value] of Object.entries(headers)) if (!ONLY_FOR_HTTP1.test(name)) sent[name] = value;
  if (body !== undefined) sent["content-length"] = Buffer.byteLength(body);
  return sent;
}

/** From the raw list, since Node's own object keeps only the first of two Content-Types. */
function grouped(raw: string[]): Record<string, string[]> {
  const headers = new Map<string, string[]>();
  for (let at = 0; at < raw.length; at += 2) {
    const [name = "", value = ""] = raw.slice(at, at + 2);
    if (!name.startsWith(":") && !headers.get(name)?.push(value)) headers.set(name, [value]);
  }
  return Object.fromEntries(headers);
}
