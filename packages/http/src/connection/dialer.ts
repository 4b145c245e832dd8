import { once } from "node:events";
import type { Socket } from "node:net";
import type { ConnectionOptions, TLSSocket } from "node:tls";
import { abandoned, cutShort, httpError } from "../errors.ts";
import type { Connection } from "../protocol/connection.ts";
import { hostOf, portOf } from "../url.ts";
import type { PrivateGuard } from "./private-guard.ts";
import { race } from "./race.ts";
import { Resolver } from "./resolver.ts";
import type { Route } from "./route.ts";
import type { Securer } from "./securer.ts";
import { proxyHeaders, tunnel, unreachable } from "./tunnel.ts";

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

/** Opens connections: to an address that the guard allows or through a proxy, and then with TLS if need be. */
export class Dialer {
  readonly #settings: DialSettings;
  readonly #guard: PrivateGuard;
  /** The user chose the proxy, so it is not guarded. */
  readonly #proxyResolver: Resolver;
  readonly #dialling = new Set<AbortController>();
  #securer: Promise<Securer> | undefined;
  #http1: Promise<typeof import("../protocol/http1.ts")> | undefined;
  #isClosed = false;

  constructor(settings: DialSettings, guard: PrivateGuard) {
    this.#settings = settings;
    this.#guard = guard;
    this.#proxyResolver = new Resolver(settings.timeoutMs);
  }

  async dial(route: Route): Promise<Dialled> {
    const { url, proxy } = route;
    const addresses = await (proxy
      ? this.#proxyResolver.resolve(hostOf(proxy)).catch((error: Error) => Promise.reject(unreachable(proxy, error)))
      : this.#guard.addressesOf(hostOf(url)));
    const securer = url.protocol === "https:" || proxy?.protocol === "https:" ? await this.#loadSecurer() : undefined;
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
        throw proxy ? unreachable(proxy, error) : error;
      });
      if (securer && proxy?.protocol === "https:") {
        socket = securer.secure(socket, proxy, false);
        await once(socket, "secureConnect").catch((error: Error) => Promise.reject(unreachable(proxy, error)));
      }
      if (proxy && !route.isForwarded) await tunnel(socket, proxy, url);
      if (securer && url.protocol === "https:") {
        socket = securer.secure(socket, route.site, this.#settings.http2);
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
    for (const dialling of this.#dialling) dialling.abort(abandoned());
  }

  #loadSecurer(): Promise<Securer> {
    this.#securer ??= import("./securer.ts").then(({ Securer }) => new Securer(this.#settings.tls));
    return this.#securer;
  }

  async #speak(socket: Socket, { url, proxy, isForwarded }: Route): Promise<Connection> {
    const { maxHeaderBytes } = this.#settings;
    if ((socket as TLSSocket).alpnProtocol !== "h2") {
      this.#http1 ??= import("../protocol/http1.ts");
      const { Http1 } = await this.#http1;
      return new Http1(socket, url.origin, maxHeaderBytes, proxy && isForwarded ? proxyHeaders(proxy) : undefined);
    }
    const { Http2 } = await import("../protocol/http2.ts");
    if (socket.destroyed) throw cutShort("before its first byte");
    return new Http2(socket, url.origin, maxHeaderBytes);
  }
}
