import type { Bus, Member } from "../bus/bus.ts";
import { buildOnion } from "../bus/onion.ts";
import type { Response } from "../contract/page.ts";
import type { Next } from "../contract/plugin.ts";
import type { Request, RequestInit } from "../contract/request.ts";
import { crawlError } from "../errors.ts";
import { hostOf } from "../url.ts";
import type { Counters } from "./counters.ts";
import { resolve, withBody } from "./requests.ts";

const SIDE = "side";
const MAX_SIDE_REQUEUES = 100;

interface Parts<Item> {
  members: readonly Member<Item>[];
  bus: Bus<Item>;
  counters: Counters;
  /** The requests in progress, as they were leased. */
  inFlight: readonly { request: Request }[];
}

/** Runs requests through the `fetch` hooks, and counts those that reach the network. */
export class Network<Item> {
  readonly fetch: Next;
  /** The errors that streamed bodies threw, as opposed to the handlers that were reading them. */
  readonly streamErrors = new WeakSet<object>();
  readonly #parts: Parts<Item>;
  readonly #side: Next;
  readonly #sent = new Map<string, number>();
  readonly #lastSideFetch = new Map<string, number>();

  constructor(parts: Parts<Item>) {
    const { main, side } = buildOnion(parts.members, (network) => (request) => this.#send(request, network));
    this.#parts = parts;
    this.fetch = main;
    this.#side = side;
  }

  /** How many requests this run has sent to a host. */
  sentTo(host: string): number {
    return this.#sent.get(host) ?? 0;
  }

  async sideFetch(init: RequestInit): Promise<Response> {
    let request: Request = { depth: 0, meta: {}, ...withBody(init), id: SIDE, auxiliary: true, retries: 0 };
    for (let requeues = 0; requeues < MAX_SIDE_REQUEUES; requeues++) {
      const url = resolve(request.url);
      const fetched = typeof url === "string" ? await this.#side({ ...request, url }) : url;
      if ("status" in fetched) return fetched;
      if ("skip" in fetched) throw crawlError("CRAWL_SKIPPED", `${request.url} was not fetched: ${fetched.skip}`);
      request = fetched.requeue;
    }
    throw crawlError("CRAWL_TOO_MANY_REDIRECTS", `${init.url} was redirected or put back ${MAX_SIDE_REQUEUES} times`);
  }

  async #send(request: Request, network: Next): ReturnType<Next> {
    const { bus, counters, inFlight } = this.#parts;
    const host = hostOf(request.url);
    const holdMs = this.#delayAfterSideFetch(host, request);
    const leased = holdMs > 0 && inFlight.findLast((visit) => visit.request.id === request.id);
    if (leased) return { requeue: leased.request, holdMs };
    this.#sent.set(host, this.sentTo(host) + 1);
    counters.add("requests");
    const response = await network(request);
    if (!("status" in response)) return response;
    counters.addTo("statuses", String(response.status));
    this.#countBytes(host, response.body);
    const { stream } = response;
    if (stream)
      response.stream = { [Symbol.asyncIterator]: () => this.#read(host, stream), cancel: () => stream.cancel() };
    bus.emit("response", { request, response });
    return response;
  }

  /** How long a request must still wait, because a side fetch such as robots.txt has just used its host's turn. */
  #delayAfterSideFetch(host: string, request: Request): number {
    const last = this.#lastSideFetch.get(host);
    if (request.id === SIDE) this.#lastSideFetch.set(host, performance.now());
    if (request.id === SIDE || last === undefined) return 0;
    this.#lastSideFetch.delete(host);
    return last + this.#parts.bus.pace(host).delayMs - performance.now();
  }

  async *#read(host: string, stream: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of stream) {
        this.#countBytes(host, chunk);
        yield chunk;
      }
    } catch (error) {
      this.streamErrors.add(Object(error));
      throw error;
    }
  }

  #countBytes(host: string, { length }: Uint8Array): void {
    this.#parts.counters.add("bytes", length);
    this.#parts.counters.addTo("bytesByHost", host, length);
  }
}
