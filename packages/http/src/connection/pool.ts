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
  readonly #idle = new Map<Connection, { key: string; since: number }>();
  readonly #idleByKey = new Map<string, Connection[]>();
  readonly #sweeper = setInterval(() => this.#closeSpare(), 1000).unref();

  constructor(dialer: Dialer) {
    this.#dialer = dialer;
  }

  /** The idle connection that was used last, which the server is least likely to have given up on. */
  reuse({ key }: Route): Connection | undefined {
    for (let last = this.#idleByKey.get(key)?.at(-1); last; last = this.#idleByKey.get(key)?.at(-1)) {
      this.#take(last);
      if (last.isOpen) return last;
    }
    return undefined;
  }

  async dial(route: Route): Promise<Dialled> {
    this.#closeSpare();
    const dialled = await this.#dialer.dial(route);
    const { connection, socket } = dialled;
    if (!socket.destroyed) this.#open.add(connection);
    socket.once("close", () => {
      this.#take(connection);
      this.#open.delete(connection);
    });
    return dialled;
  }

  /** Takes back a connection whose reply was read to its end. */
  release(connection: Connection, { key }: Route): void {
    if (!connection.isOpen) return;
    this.#idle.set(connection, { key, since: performance.now() });
    if (!this.#idleByKey.get(key)?.push(connection)) this.#idleByKey.set(key, [connection]);
  }

  close(): void {
    clearInterval(this.#sweeper);
    this.#dialer.close();
    for (const connection of this.#open) connection.close();
  }

  #closeSpare(): void {
    for (const [connection, { since }] of this.#idle) {
      if (this.#idle.size < MAX_SPARE && performance.now() - since < IDLE_MS) break;
      this.#take(connection);
      connection.close();
    }
  }

  #take(connection: Connection): void {
    const key = this.#idle.get(connection)?.key;
    if (key === undefined) return;
    this.#idle.delete(connection);
    const others = this.#idleByKey.get(key) ?? [];
    others.splice(others.lastIndexOf(connection), 1);
    if (others.length === 0) this.#idleByKey.delete(key);
  }
}
