import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";

export const redisError = (code: string, message: string): Error => Object.assign(new Error(message), { code });

/** What Redis answers during a long script, a restart or a failover. The command had no effect. */
const TRY_LATER = /\b(?:BUSY|READONLY|LOADING|MASTERDOWN|NOREPLICAS|TRYAGAIN|UNBLOCKED)\b/;
const RETRY_MS = 200;
/** After a failover the address may lead to another server, which only a new connection finds. */
const TRIES_A_CONNECTION = 10;
const JOIN_MS = 10_000;
/** Trouble is warned of again only after this long without any. */
const QUIET_MS = 15_000;

/** Checks a Redis URL, and gives its address without the password, for messages. */
export function checkUrl(url: string): string {
  const parsed = URL.parse(url);
  if (parsed?.host && /^rediss?:$/.test(parsed.protocol) && /^\/?\d*$/.test(parsed.pathname))
    return `${parsed.protocol}//${parsed.host}`;
  throw redisError(
    "CRAWL_BAD_OPTION",
    `"${url.replace(/[^/]*@/, "")}" is not a Redis URL, such as redis://localhost:6379, or redis://localhost:6379/2 for database 2.`,
  );
}

/** A client that fails at once if Redis cannot be reached at first, and waits out any later trouble. */
export class Connection {
  readonly client: Redis;
  readonly #address: string;
  readonly #warn: (message: string) => void;
  #isOpen = false;
  #troubledAt = -Infinity;
  #firstError: Error | undefined;

  constructor(url: string, warn: (message: string) => void) {
    const { protocol, hostname, href } = new URL(url);
    this.#address = checkUrl(url);
    this.#warn = warn;
    this.client = new Redis(href, {
      lazyConnect: true,
      maxRetriesPerRequest: null,
      retryStrategy: (tries) => (this.#isOpen ? Math.min(100 * tries, 1000) : null),
      keepAlive: 10_000,
      // Hosted servers share an address and are told apart by this name (SNI), which may not be an IP address.
      ...(protocol === "rediss:" && !isIP(hostname.replace(/^\[|\]$/g, "")) && { tls: { servername: hostname } }),
    });
    this.client.on("error", (error: Error) => {
      this.#firstError ??= error;
    });
    this.client.on("reconnecting", () => this.#warnOnce(`Lost the connection to Redis at ${this.#address}`));
  }

  /** Connects, and runs the first commands. A server that never takes them, such as a replica, is an error. */
  async open<T>(first: () => Promise<T>): Promise<T> {
    const { client } = this;
    const { db = 0 } = client.options;
    // Something that accepts the connection and then says nothing would otherwise be waited for without end.
    const timer = setTimeout(() => client.disconnect(), JOIN_MS);
    try {
      await client.connect();
      // ioredis goes on in database 0 if it cannot select the one that was asked for.
      await (db === 0 ? client.ping() : client.select(db));
    } catch (error) {
      const { message, code } = (this.#firstError ?? error) as NodeJS.ErrnoException;
      const problem = /DB index|SELECT/.test(message) ? `Cannot use database ${db} of` : "Cannot reach";
      throw redisError("CRAWL_REDIS_UNREACHABLE", `${problem} Redis at ${this.#address}: ${message || code}`);
    } finally {
      clearTimeout(timer);
    }
    this.#isOpen = true;
    return this.withRetries(first, JOIN_MS);
  }

  /** Repeats commands for as long as Redis says that it cannot take them now. */
  async withRetries<T>(commands: () => Promise<T>, giveUpMs = Infinity): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await commands();
      } catch (error) {
        const { message } = error as Error;
        const [word] = TRY_LATER.exec(message) ?? [];
        if (!word || !this.#isOpen || tries * RETRY_MS > giveUpMs)
          throw redisError("CRAWL_REDIS", `Redis at ${this.#address} refused a command: ${message}`);
        this.#warnOnce(`Redis at ${this.#address} answers ${word}`);
        await sleep(RETRY_MS);
        if (word === "READONLY" && this.#isOpen && tries % TRIES_A_CONNECTION === 0) this.client.disconnect(true);
      }
    }
  }

  close(): void {
    this.#isOpen = false;
    this.client.disconnect();
  }

  #warnOnce(trouble: string): void {
    if (performance.now() - this.#troubledAt > QUIET_MS)
      this.#warn(`${trouble}. The crawl waits, and goes on when it is back.`);
    this.#troubledAt = performance.now();
  }
}
