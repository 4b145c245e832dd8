import type { Context, Request, RequestInit, Response } from "@crawl/core";
import type { Loss } from "./meetings.ts";
import { linkOf, type Memory } from "./memory.ts";

/** In the lasting storage, before the digest of the start URLs. */
const ROUND = "round ";
const TRIED = "tried ";
/** In the crawl's storage. */
const BEGAN = "began";
const RUN_BEGAN = "run-began";
const ENDED_FROM = "ended-from";
const POSTPONED = "postponed ";
const BATCH = 1000;

/** How a request of this round went, where a page's memory does not tell: its failure, or its redirects. */
type Trial = Loss | { url: string; status: number; location: string }[];

/**
 * One pass over a site, which takes several runs if a limit cuts each short. A run walks from the top, but postpones
 * what the round's earlier runs have checked. If it then gets to the end, the next round begins with those pages.
 */
export class Round {
  readonly #context: Context;
  readonly #key: string;
  readonly #tried: string;
  /** When this crawl began, which a resumed run keeps. */
  runBegan = 0;
  /** When the round's earlier runs took place, if there were any. */
  #earlier: { from: number; to: number } | undefined;

  constructor(context: Context, seeds: string) {
    this.#context = context;
    this.#key = ROUND + seeds;
    this.#tried = `${TRIED}${seeds} `;
  }

  async load(): Promise<void> {
    const { storage, lasting } = this.#context;
    this.#earlier = await lasting.get(this.#key);
    const began = await storage.get<number>(BEGAN);
    if (!began) storage.set(BEGAN, Date.now());
    this.runBegan = (await storage.get<number>(RUN_BEGAN)) ?? began ?? Date.now();
    storage.set(RUN_BEGAN, this.runBegan);
  }

  /** When the round that this crawl got to the end of had begun. Every page has been checked since. */
  async endedFrom(): Promise<number | undefined> {
    return this.#context.storage.get<number>(ENDED_FROM);
  }

  hasChecked({ checkedAt }: Memory): boolean {
    return this.#earlier !== undefined && checkedAt >= this.#earlier.from && checkedAt <= this.#earlier.to;
  }

  /** The redirect or the failure that the request met with in an earlier run. */
  async replay({ id, url, redirects = [] }: Request): Promise<Response | Loss | undefined> {
    const trial = this.#earlier && (await this.#context.lasting.get<Trial>(this.#tried + id));
    if (!Array.isArray(trial)) return trial;
    const hop = trial[redirects.length];
    if (hop?.url !== url) return undefined;
    return { url, status: hop.status, headers: { location: hop.location }, body: new Uint8Array() };
  }

  /** Failures use up a limit on pages, so each run must not meet them anew. */
  noteFailure(request: Request, loss: Loss): void {
    // It will be replayed at the first hop, which is not what was lost.
    this.#note(request, request.redirects ? { ...loss, meeting: "missed" } : loss);
  }

  /** Redirects likewise use up a limit on time. */
  noteRedirects(request: Request): void {
    const { url: last, redirects } = request;
    if (!redirects?.every(({ status, method }) => status >= 300 && method === "GET")) return;
    const hops = redirects.map(({ url, status }, n) => ({ url, status, location: redirects[n + 1]?.url ?? last }));
    this.#note(request, hops);
  }

  /** The store gives keys in order, so what was checked longest ago will be queued first. */
  postpone(request: Request, checkedAt = Date.now()): void {
    const { redirects: _redirects, retried: _retried, ...first } = request;
    const again = { ...linkOf(first), depth: request.depth, from: request.from, dedupe: false };
    this.#context.storage.set(
      `${POSTPONED}${new Date(checkedAt).toISOString()} ${this.#context.keyOf(request)}`,
      again,
      request,
    );
  }

  /** Leaves the rest of the round to the next run. */
  async suspend(): Promise<void> {
    const { storage, lasting } = this.#context;
    lasting.set(this.#key, { from: this.#earlier?.from ?? (await storage.get<number>(BEGAN)), to: Date.now() });
  }

  /** Ends the round, and queues what was postponed. */
  async end(): Promise<void> {
    const { storage, lasting, add } = this.#context;
    storage.set(ENDED_FROM, this.#earlier?.from ?? this.runBegan);
    this.#earlier = undefined;
    lasting.delete(this.#key);
    storage.set(BEGAN, Date.now());
    for await (const [key] of lasting.entries(this.#tried)) lasting.delete(key);
    const requests: RequestInit[] = [];
    for await (const [key, request] of storage.entries<RequestInit>(POSTPONED)) {
      storage.delete(key);
      if (requests.push(request) === BATCH) await add(requests.splice(0));
    }
    await add(requests);
  }

  #note(request: Request, trial: Trial): void {
    this.#context.lasting.set(this.#tried + request.id, trial, request);
  }
}
