import { isIP, type Socket } from "node:net";
import { type ConnectionOptions, connect, createSecureContext, type SecureContext, type TLSSocket } from "node:tls";
import { hostOf } from "../url.ts";

const MAX_SESSIONS = 100;

/** Begins TLS on open sockets, and resumes the sessions of recent hosts. */
export class Securer {
  readonly #options: ConnectionOptions | undefined;
  readonly #context: SecureContext;
  /** By host, oldest first. */
  readonly #sessions = new Map<string, Buffer>();

  constructor(options: ConnectionOptions | undefined) {
    this.#options = options;
    this.#context = options?.secureContext ?? createSecureContext(options);
  }

  secure(socket: Socket, url: URL, offersHttp2: boolean): TLSSocket {
    const host = hostOf(url);
    return connect({
      ...this.#options,
      secureContext: this.#context,
      socket,
      host,
      servername: isIP(host) ? this.#options?.servername : host,
      session: this.#options?.session ?? this.#sessions.get(url.host),
      ALPNProtocols: offersHttp2 ? ["h2", "http/1.1"] : ["http/1.1"],
    })
      .on("session", (session: Buffer) => this.#remember(url.host, session))
      .on("error", () => {});
  }

  #remember(host: string, session: Buffer): void {
    this.#sessions.delete(host);
    const [oldest = ""] = this.#sessions.set(host, session).keys();
    if (this.#sessions.size > MAX_SESSIONS) this.#sessions.delete(oldest);
  }
}
