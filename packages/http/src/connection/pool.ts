import type { Connection } from "../protocol/connection.ts";
import type { Dialer, Dialled } from "./dialer.ts";
import type { Route } from "./route.ts";

/** Sockets that may stay open beyond those in use at the busiest moment. Many systems allow 256 in all. */
const MAX_SPARE = 64;
/** A server with few workers serves nobody else while a connection is open. */
const IDLE_MS = 4000;

/** One run's connections. It keeps nothing about a host whose connections have closed. */
export class Pool {
  readonly #dialer: Dialer;
  readonly #open = new Set<Connection>();
  /** Longest idle first. */
  readonly #idle: { connection: Connection; key: string; since: number }[] = [];
  readonly #sweeper = setInterval(() => this.#closeSpare(), 1000).unref();

  constructor(dialer: Dialer) {
    this.#dialer = dialer;
  }

  /** The idle connection that was used last, which the server is least likely to have given up on. */
  reuse(route: Route): Connection | undefined {
    const at = this.#idle.findLastIndex(({ connection, key }) => key === route.key && connection.isOpen);
    return at < 0 ? undefined : this.#idle.splice(at, 1)[0]?.connection;
  }

  async dial(route: Route): Promise<Dialled> {
    this.#closeSpare();
    const dialled = await this.#dialer.dial(route);
    const { connection, socket } = dialled;
    if (!socket.destroyed) this.#open.add(connection);
    socket.once("close", () => this.#open.delete(connection));
    return dialled;
  }

  /** Takes back a connection whose reply was read to its end. */
  release(connection: Connection, { key }: Route): void {
    if (connection.isOpen) this.#idle.push({ connection, key, since: performance.now() });
  }

  close(): void {
    clearInterval(this.#sweeper);
    this.#dialer.close();
    for (const connection of this.#open) connection.close();
  }

  #closeSpare(): void {
    const limit = performance.now() - IDLE_MS;
    const expired = this.#idle.findLastIndex(({ since }) => since < limit) + 1;
    const surplus = this.#idle.length - MAX_SPARE;
    for (const { connection } of this.#idle.splice(0, Math.max(expired, surplus))) connection.close();
  }
}
