import { once } from "node:events";
import { isIP, type Socket } from "node:net";
import { type ConnectionOptions, connect, createSecureContext, type SecureContext, type TLSSocket } from "node:tls";
import { codeOf, httpError } from "../errors.ts";
import { type Connection, hostOf, portOf } from "./connection.ts";
import { Http1 } from "./http1.ts";
import type { PrivateGuard } from "./private-guard.ts";
import { race } from "./race.ts";
import { Resolver } from "./resolver.ts";
import type { Route } from "./route.ts";
import { tunnel } from "./tunnel.ts";

export interface DialSettings {
  timeoutMs: number;
  maxHeaderBytes: number;
  http2: boolean;
  tls: ConnectionOptions | undefined;
}

export interface Dialled {
  connection: Connection;
  socket: Socket;
  /** What it took of the request's time. Looking up the name is timed apart. */
  spentMs: number;
}

const MAX_TLS_SESSIONS = 100;

/** Opens connections: to an address that the guard allows or through a proxy, and then with TLS if need be. */
export class Dialer {
  readonly #settings: DialSettings;
  readonly #guard: PrivateGuard;
  /** The user chose the proxy, so it is not guarded. */
  readonly #proxyResolver: Resolver;
  readonly #dialling = new Set<AbortController>();
  readonly #tlsSessions = new Map<string, Buffer>();
  #secureContext: SecureContext | undefined;
  #isClosed = false;

  constructor(settings: DialSettings, guard: PrivateGuard) {
    this.#settings = settings;
    this.#guard = guard;
    this.#proxyResolver = new Resolver(settings.timeoutMs);
  }

  async dial(route: Route): Promise<Dialled> {
    const { url, proxy } = route;
    const addresses = await (proxy ? this.#proxyResolver.resolve(hostOf(proxy)) : this.#guard.addressesOf(hostOf(url)));
    const began = performance.now();
    const dialling = new AbortController();
    const { signal } = dialling;
    const expire = (): void => dialling.abort(httpError("ETIMEDOUT", "Timed out connecting (timeoutMs, --timeout)"));
    const timer = setTimeout(expire, this.#settings.timeoutMs);
    this.#dialling.add(dialling);
    if (this.#isClosed) this.close();
    let socket: Socket | undefined;
    signal.addEventListener("abort", () => socket?.destroy(signal.reason));
    try {
      socket = await race(addresses, portOf(proxy ?? url), signal).catch((error: Error) => {
        throw proxy ? httpError(codeOf(error), `to the proxy ${proxy.host}: ${error.message}`, error) : error;
      });
      if (proxy?.protocol === "https:") {
        socket = this.#secure(socket, proxy, false);
        await once(socket, "secureConnect");
      }
      if (proxy && !route.isForwarded) await tunnel(socket, proxy, url);
      if (url.protocol === "https:") {
        socket = this.#secure(socket, route.site, this.#settings.http2);
        await once(socket, "secureConnect");
      }
      return { connection: await this.#speak(socket, route), socket, spentMs: performance.now() - began };
    } catch (error) {
      socket?.destroy();
      throw signal.aborted ? signal.reason : error;
    } finally {
      clearTimeout(timer);
      this.#dialling.delete(dialling);
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#proxyResolver.close();
    for (const dialling of this.#dialling) dialling.abort(httpError("CRAWL_ABORTED", "The download was abandoned"));
  }

  #secure(socket: Socket, url: URL, offersHttp2: boolean): TLSSocket {
    const { tls } = this.#settings;
    const host = hostOf(url);
    const sessions = this.#tlsSessions;
    this.#secureContext ??= tls?.secureContext ?? createSecureContext(tls);
    return connect({
      ...tls,
      secureContext: this.#secureContext,
      socket,
      host,
      servername: isIP(host) ? tls?.servername : host,
      session: tls?.session ?? sessions.get(url.host),
      ALPNProtocols: offersHttp2 ? ["h2", "http/1.1"] : ["http/1.1"],
    })
      .on("session", (session: Buffer) => {
        sessions.delete(url.host);
        if (sessions.set(url.host, session).size > MAX_TLS_SESSIONS)
          sessions.delete(sessions.keys().next().value ?? "");
      })
      .on("error", () => {});
  }

  async #speak(socket: Socket, { url, proxy, isForwarded }: Route): Promise<Connection> {
    const { maxHeaderBytes } = this.#settings;
    if ((socket as TLSSocket).alpnProtocol !== "h2")
      return new Http1(socket, url.origin, maxHeaderBytes, isForwarded ? proxy : undefined);
    const { Http2 } = await import("./http2.ts");
    if (socket.destroyed) throw httpError("UND_ERR_SOCKET", "other side closed");
    return new Http2(socket, url.origin, maxHeaderBytes);
  }
}
