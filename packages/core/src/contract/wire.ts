import type { Skip } from "./page.ts";
import type { Request } from "./request.ts";

/** A reply as the server sent it, before the transport joins repeated headers and undoes any Content-Encoding. */
export interface RawReply {
  status: number;
  /** `""` if there was none, as in HTTP/2. */
  statusText: string;
  /** In the order sent, with one character for each byte. */
  headers: readonly (readonly [name: string, value: string])[];
  /** Gives the next piece of the body, without chunked framing, or `undefined` at its end. */
  read: () => Promise<Buffer | undefined>;
  /** Gives up the rest of the body. It is called at least once, however the reading ends. */
  abort: () => void;
  /** From sending the request to the arrival of the headers. */
  latencyMs: number;
}

/**
 * Stands between a transport and the network, to watch raw replies or to give its own. The transport then decodes and
 * limits the reply as it does any other.
 *
 * ```ts
 * const logHeaders: Wire = async (request, send) => {
 *   const reply = await send(request);
 *   if ("status" in reply) console.log(reply.headers);
 *   return reply;
 * };
 * engine.use({ name: "log-headers", provides: { wires: { logHeaders } } });
 * ```
 */
export type Wire = (request: Request, send: (request: Request) => Promise<RawReply | Skip>) => Promise<RawReply | Skip>;
