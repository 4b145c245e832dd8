import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  constants,
  type OutgoingHttpHeaders,
} from "node:http2";
import type { Socket } from "node:net";
import { cutShort, httpError } from "../errors.ts";
import { pathOf } from "../url.ts";
import type { Connection, Message, Receiver } from "./connection.ts";
import { headersOfPairs, pairsOf } from "./fields.ts";

const WINDOW_BYTES = 512 * 1024;
/** RFC 9113, 8.2.2, forbids all but the last, which is worked out from the body. */
const LEFT_OUT = /^(?:host|connection|keep-alive|proxy-connection|transfer-encoding|upgrade|content-length)$/;

/** HTTP/2, by Node's own client: undici's answers a graceful GOAWAY by dropping the reply that is on its way. */
export class Http2 implements Connection {
  readonly #session: ClientHttp2Session;
  #stream: ClientHttp2Stream | undefined;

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
      // The stream hears of it too.
      .on("error", () => {});
  }

  get isOpen(): boolean {
    return !this.#session.closed && !this.#session.destroyed;
  }

  send(message: Message, receiver: Receiver): void {
    if (!this.isOpen) throw refused();
    const stream = this.#session.request(headersOf(message), { endStream: !message.body });
    this.#stream = stream;
    if (message.body) stream.end(message.body);
    let [status, declared, received] = [0, Number.NaN, 0];
    let failure: Error | undefined;
    stream.on("response", (headers, _flags, raw: string[] = []) => {
      status = Number(headers[":status"]);
      if (message.method !== "HEAD" && status !== 204 && status !== 304) declared = Number(headers["content-length"]);
      // From the raw list, since Node's own object keeps only the first of two Content-Types.
      receiver.onHead(status, headersOfPairs(pairsOf(raw)), { statusText: "", fields: raw });
    });
    stream.on("data", (chunk: Buffer) => {
      received += chunk.length;
      receiver.onData(chunk);
    });
    stream.on("error", (error) => {
      failure = error;
    });
    // Node emits "end" for a stream that was cut, too.
    stream.on("close", () => {
      const { rstCode } = stream;
      if (status && (received === declared || (!failure && !rstCode && Number.isNaN(declared)))) receiver.onEnd();
      // The streams that a GOAWAY leaves out end with this code too.
      else if (rstCode === constants.NGHTTP2_REFUSED_STREAM) receiver.onEnd(refused());
      else if (declared >= 0) receiver.onEnd(cutShort(`${received} bytes came, and its Content-Length is ${declared}`));
      else receiver.onEnd(cutShort(failure?.message ?? "the HTTP/2 stream was closed"));
    });
  }

  pause(): void {
    this.#stream?.pause();
  }

  resume(): void {
    this.#stream?.resume();
  }

  close(): void {
    this.#session.destroy();
  }
}

const refused = (): Error => httpError("REFUSED_STREAM", "REFUSED_STREAM");

function headersOf({ url, method, headers = {}, body }: Message): OutgoingHttpHeaders {
  const sent: OutgoingHttpHeaders = { ":method": method, ":authority": headers.host ?? url.host, ":path": pathOf(url) };
  for (const [name, value] of Object.entries(headers)) if (!LEFT_OUT.test(name)) sent[name] = value;
  if (body) sent["content-length"] = Buffer.byteLength(body);
  return sent;
}
