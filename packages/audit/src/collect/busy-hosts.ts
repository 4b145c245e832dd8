import type { Fetched, Next, Request, Response } from "@crawl/core";
import { permanentError } from "../errors.ts";

const MAX_WAIT_MS = 60_000;

function retryAfterMs({ headers }: Response): number {
  const value = headers["retry-after"] ?? "";
  return (/^\s*\d+\s*$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

/**
 * Gives up on another host that has turned requests away for a minute, or asks for a longer wait. Otherwise each of its
 * URLs would wait out every retry, and one stranger's rate limit could hold a CI job for hours.
 */
export class BusyHosts {
  /** By origin, when its unbroken run of 429s and 503s began. */
  readonly #busySince = new Map<string, number>();
  /** By origin, the status that it last answered with. */
  readonly #givenUp = new Map<string, number>();

  async fetch(request: Request, next: Next): Promise<Fetched> {
    const { origin } = new URL(request.url);
    if (this.#givenUp.has(origin)) throw this.#refusal(origin);
    const fetched = await next(request);
    if (!("status" in fetched)) return fetched;
    if (fetched.status !== 429 && fetched.status !== 503) {
      this.#busySince.delete(origin);
      return fetched;
    }
    const now = Date.now();
    const since = this.#busySince.get(origin) ?? now;
    this.#busySince.set(origin, since);
    if (now - since + retryAfterMs(fetched) <= MAX_WAIT_MS) return fetched;
    fetched.stream?.cancel();
    this.#givenUp.set(origin, fetched.status);
    throw this.#refusal(origin);
  }

  #refusal(origin: string): Error {
    const status = this.#givenUp.get(origin);
    return permanentError("CRAWL_HOST_BUSY", `Its host answers HTTP ${status}, and would be busy for over a minute`);
  }
}
