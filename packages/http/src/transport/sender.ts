import type { Pool } from "../connection/pool.ts";
import type { Route } from "../connection/route.ts";
import { codeOf } from "../errors.ts";
import type { Message } from "../protocol/connection.ts";
import { StreamClock, WholeClock } from "./clock.ts";
import { Exchange } from "./exchange.ts";

const MAX_RESENDS = 3;

/** Sends messages, and sends again one that the server did not take up. That counts as no retry. */
export class Sender {
  readonly #pool: Pool;
  readonly #timeoutMs: number;
  // Not a Set, which V8 rebuilds again and again as entries come and go.
  readonly #open: Exchange[] = [];

  constructor(pool: Pool, timeoutMs: number) {
    this.#pool = pool;
    this.#timeoutMs = timeoutMs;
  }

  /** Resolves when the reply's head is in. */
  async send(message: Message, route: Route, streamed: boolean, resends = 0): Promise<Exchange> {
    const reused = resends === 0 ? this.#pool.reuse(route) : undefined;
    const { connection, spentMs } = reused ? { connection: reused, spentMs: 0 } : await this.#pool.dial(route);
    const clock = streamed ? new StreamClock(this.#timeoutMs) : new WholeClock(this.#timeoutMs, spentMs);
    const exchange: Exchange = new Exchange(connection, clock, (error) => {
      this.#open.splice(this.#open.indexOf(exchange), 1);
      if (error) connection.close();
      else this.#pool.release(connection, route);
    });
    this.#open.push(exchange);
    try {
      connection.send(message, exchange);
      await exchange.head();
      return exchange;
    } catch (error) {
      exchange.abort();
      const isUntouched = codeOf(error) === "REFUSED_STREAM" || (reused && isStale(error, message));
      if (isUntouched && resends < MAX_RESENDS) return this.send(message, route, streamed, resends + 1);
      throw error;
    }
  }

  close(): void {
    for (const exchange of [...this.#open]) exchange.abort();
    this.#pool.close();
  }
}

/** Whether the server had given up on a kept-alive connection, or was still sending more than its last reply declared. */
function isStale(error: unknown, { method }: Message): boolean {
  const code = codeOf(error);
  return code === "ECONNRESET" || code === "EPIPE" || (code === "CRAWL_BAD_REPLY" && /^(?:GET|HEAD)$/.test(method));
}
