import { ADDRCONFIG, lookup as dnsLookup, type LookupAddress } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { httpError } from "../errors.ts";

/** libuv gives `dns.lookup` half of its four threads. Other look-ups wait in line. */
const AT_ONCE = 2;
/** By now the system has given up on a name, so a look-up that is still open holds back no other. */
const GIVEN_UP_MS = 30_000;
const OPTIONS = { all: true, hints: process.platform === "win32" ? 0 : ADDRCONFIG };

interface Lookup {
  answer: Promise<LookupAddress[]>;
  fail: (error: Error) => void;
  timers: NodeJS.Timeout[];
}

/** Resolves host names. A look-up is timed only from its turn, so dead names do not fail the sound ones behind them. */
export class Resolver {
  readonly #timeoutMs: number;
  readonly #lookup: LookupFunction;
  /** Oldest first. */
  readonly #line = new Set<Lookup>();
  readonly #byName = new Map<string, Lookup>();

  constructor(timeoutMs: number, lookup: LookupFunction = dnsLookup) {
    this.#timeoutMs = timeoutMs;
    this.#lookup = lookup;
  }

  async resolve(hostname: string): Promise<LookupAddress[]> {
    if (isIP(hostname)) return [{ address: hostname, family: isIP(hostname) }];
    const open = this.#byName.get(hostname);
    if (open) return open.answer;
    const lookup = { timers: [] as Lookup["timers"] } as Lookup;
    const answer = new Promise<LookupAddress[]>((resolve, reject) => {
      lookup.fail = reject;
      this.#ask(hostname)
        .then(resolve, reject)
        .then(() => this.#leave(lookup));
    });
    lookup.answer = answer.finally(() => this.#byName.delete(hostname));
    this.#byName.set(hostname, lookup);
    this.#line.add(lookup);
    this.#startTimers();
    return lookup.answer;
  }

  close(): void {
    for (const { timers, fail } of this.#line) {
      for (const timer of timers) clearTimeout(timer);
      fail(httpError("CRAWL_ABORTED", "The download was abandoned"));
    }
    this.#line.clear();
  }

  #ask(hostname: string): Promise<LookupAddress[]> {
    return new Promise((resolve, reject) => {
      this.#lookup(hostname, { ...OPTIONS }, (error, address, family = 4) => {
        if (error) reject(error);
        else if (address.length === 0) reject(httpError("ENOTFOUND", `${hostname} has no address`));
        else resolve(typeof address === "string" ? [{ address, family }] : address);
      });
    });
  }

  #leave(lookup: Lookup): void {
    for (const timer of lookup.timers) clearTimeout(timer);
    this.#line.delete(lookup);
    this.#startTimers();
  }

  /** A look-up that has timed out cannot be cancelled, and so keeps its place. */
  #startTimers(): void {
    let place = 0;
    for (const lookup of this.#line) {
      if (place++ === AT_ONCE) break;
      if (lookup.timers.length > 0) continue;
      const message = `Timed out after ${this.#timeoutMs / 1000} s looking up the host name (timeoutMs, --timeout)`;
      lookup.timers.push(
        setTimeout(() => lookup.fail(httpError("ETIMEDOUT", message)), this.#timeoutMs),
        setTimeout(() => this.#leave(lookup), Math.max(this.#timeoutMs, GIVEN_UP_MS)),
      );
    }
  }
}
