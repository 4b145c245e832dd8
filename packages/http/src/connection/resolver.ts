import { ADDRCONFIG, lookup as dnsLookup, type LookupAddress } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { abandoned, httpError } from "../errors.ts";

/** By now the system has given up on a name, so a look-up that is still open holds back no other. */
const GIVEN_UP_MS = 30_000;
const OPTIONS = { all: true, hints: process.platform === "win32" ? 0 : ADDRCONFIG };

interface Waiter {
  resolve: (addresses: LookupAddress[]) => void;
  reject: (error: Error) => void;
  timer?: NodeJS.Timeout;
}

interface Lookup {
  waiters: Waiter[];
  /** Set when its turn comes. */
  expiry?: NodeJS.Timeout;
}

/** Resolves host names. A look-up is timed only from its turn, so dead names do not fail the sound ones behind them. */
export class Resolver {
  readonly #timeoutMs: number;
  readonly #lookup: LookupFunction;
  /** By name, oldest first. One that has timed out cannot be cancelled, so it keeps its place and serves the retry. */
  readonly #line = new Map<string, Lookup>();
  /** How many look-ups run at once. libuv gives `dns.lookup` half of its four threads; others show that they do more. */
  #atOnce = 2;

  constructor(timeoutMs: number, lookup: LookupFunction = dnsLookup) {
    this.#timeoutMs = timeoutMs;
    this.#lookup = lookup;
  }

  async resolve(name: string): Promise<LookupAddress[]> {
    if (isIP(name)) return [{ address: name, family: isIP(name) }];
    const lookup = this.#line.get(name) ?? this.#begin(name);
    return new Promise((resolve, reject) => {
      lookup.waiters.push({ resolve, reject });
      this.#startTimers();
    });
  }

  close(): void {
    for (const [name, lookup] of this.#line) this.#end(name, lookup, abandoned());
  }

  #begin(name: string): Lookup {
    const lookup: Lookup = { waiters: [] };
    this.#line.set(name, lookup);
    this.#ask(name).then(
      (addresses) => {
        this.#atOnce = Math.max(this.#atOnce, [...this.#line.values()].indexOf(lookup) + 1);
        this.#end(name, lookup, addresses);
      },
      (error: Error) => this.#end(name, lookup, error),
    );
    return lookup;
  }

  #ask(name: string): Promise<LookupAddress[]> {
    return new Promise((resolve, reject) => {
      this.#lookup(name, { ...OPTIONS }, (error, address, family = 4) => {
        if (error) reject(error);
        else if (address.length === 0) reject(httpError("ENOTFOUND", `${name} has no address`));
        else resolve(typeof address === "string" ? [{ address, family }] : address);
      });
    });
  }

  #end(name: string, lookup: Lookup, outcome: LookupAddress[] | Error): void {
    clearTimeout(lookup.expiry);
    for (const { resolve, reject, timer } of lookup.waiters.splice(0)) {
      clearTimeout(timer);
      if (Array.isArray(outcome)) resolve(outcome);
      else reject(outcome);
    }
    if (this.#line.get(name) === lookup) this.#line.delete(name);
    this.#startTimers();
  }

  #startTimers(): void {
    const message = `Timed out after ${this.#timeoutMs / 1000} s looking up the host name (timeoutMs, --timeout)`;
    const late = (): Error => httpError("ETIMEDOUT", message);
    let place = 0;
    for (const [name, lookup] of this.#line) {
      if (place++ === this.#atOnce) break;
      lookup.expiry ??= setTimeout(() => this.#end(name, lookup, late()), Math.max(this.#timeoutMs, GIVEN_UP_MS));
      for (const waiter of lookup.waiters) waiter.timer ??= setTimeout(() => waiter.reject(late()), this.#timeoutMs);
    }
  }
}
