import { httpError } from "../errors.ts";

/** Times one exchange, except while it is the crawler that keeps the server waiting. */
export abstract class Clock {
  protected readonly timeoutMs: number;
  protected timer: NodeJS.Timeout | undefined;
  /** Called when the time is up. */
  onExpiry: (error: Error) => void = () => {};

  constructor(timeoutMs: number) {
    this.timeoutMs = timeoutMs;
  }

  abstract start(): void;

  /** Hears that some of the body has arrived. */
  heard(_bytes: number): void {}

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  protected expireIn(ms: number, what: string): void {
    const message = (): string => `Timed out after ${this.timeoutMs / 1000} s ${what} (timeoutMs, --timeout)`;
    this.timer ??= setTimeout(() => this.onExpiry(httpError("ETIMEDOUT", message())), Math.max(Math.ceil(ms), 1));
  }
}

/** Limits the whole download. */
export class WholeClock extends Clock {
  #leftMs: number;
  #startedAt = 0;

  constructor(timeoutMs: number, spentMs: number) {
    super(timeoutMs);
    this.#leftMs = timeoutMs - spentMs;
  }

  start(): void {
    if (!this.timer) this.#startedAt = performance.now();
    this.expireIn(this.#leftMs, "without the whole reply");
  }

  override stop(): void {
    if (this.timer) this.#leftMs -= performance.now() - this.#startedAt;
    super.stop();
  }
}

/** A stream's speed is judged over this many timeouts. */
const PERIOD = 3;
/** Bytes a second. The least speed doubles with each period: a short file may trickle, but not a long one. */
const [FIRST_FLOOR, LAST_FLOOR] = [32, 4096];

/** Limits each silence of a body that may be of any length, and ends one that only drips. */
export class StreamClock extends Clock {
  #floor = FIRST_FLOOR;
  #since = 0;
  #bytes = 0;

  start(): void {
    this.#since = performance.now();
    this.#bytes = 0;
    this.expireIn(this.timeoutMs, "of silence from the server");
  }

  override heard(bytes: number): void {
    this.timer?.refresh();
    this.#bytes += bytes;
    const seconds = (performance.now() - this.#since) / 1000;
    if (!this.timer || seconds < (PERIOD * this.timeoutMs) / 1000) return;
    if (this.#bytes < this.#floor * seconds) {
      const message = `Timed out: only ${this.#bytes} bytes came in ${Math.ceil(seconds)} s (timeoutMs, --timeout)`;
      this.onExpiry(httpError("CRAWL_TOO_SLOW", message));
      return;
    }
    this.#floor = Math.min(2 * this.#floor, LAST_FLOOR);
    this.start();
  }
}
