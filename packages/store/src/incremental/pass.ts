import type { Context, Request, RequestInit, Response } from "@crawl/core";
import { linkOf, type Memory } from "./memory.ts";
import type { FailureEffect } from "./statuses.ts";

// In the lasting storage, before the digest of the start URLs: the time span of an unfinished pass, and its outcomes.
const PASS = "round ";
const TRIED = "tried ";
// In the crawl's storage.
/** When this crawl began its present pass. */
const BEGAN = "began";
const RUN_BEGAN = "run-began";
const FINISHED_PASS_BEGAN = "ended-from";
const POSTPONED = "postponed ";
const BATCH = 1000;

/** A request's failure, or its redirects. No page's memory has these, so they are stored until the pass ends. */
type Outcome = FailureEffect | { url: string; status: number; location: string }[];

/**
 * One pass over a whole site. It takes several runs if a limit cuts each short. Every run begins at the start URLs, but
 * postpones the pages that the pass has checked already. The run that finishes the pass begins the next with those pages.
 */
export class SitePass {
  readonly #context: Context;
  readonly #key: string;
  readonly #tried: string;
  /** When this crawl began, which a resumed run keeps. */
  runBegan = 0;
  /** When the pass's earlier runs took place, if there were any. */
  #earlier: { from: number; to: number } | undefined;

  constructor(context: Context, seeds: string) {
    this.#context = context;
    this.#key = PASS + seeds;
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

  /** If this crawl has finished a pass: when that pass began. Every page has been checked since then. */
  async finishedPassBegan(): Promise<number | undefined> {
    return this.#context.storage.get<number>(FINISHED_PASS_BEGAN);
  }

  hasChecked({ checkedAt }: Memory): boolean {
    return this.#earlier !== undefined && checkedAt >= this.#earlier.from && checkedAt <= this.#earlier.to;
  }

  /** The redirect or the failure that the request met with in an earlier run. */
  async replay({ id, url, redirects = [] }: Request): Promise<Response | FailureEffect | undefined> {
    const outcome = this.#earlier && (await this.#context.lasting.get<Outcome>(this.#tried + id));
    if (!Array.isArray(outcome)) return outcome;
    const hop = outcome[redirects.length];
    if (hop?.url !== url) return undefined;
    return { url, status: hop.status, headers: { location: hop.location }, body: new Uint8Array() };
  }

  /** Failures count against a limit on pages. If each run repeated them, the pass might never get past them. */
  noteFailure(request: Request, effect: FailureEffect): void {
    // After a redirect it is the target that failed. The failure is replayed for the first URL, which is not gone.
    this.#note(request, request.redirects ? { ...effect, meeting: "missed" } : effect);
  }

  /** Redirects are not repeated either, since they count against a limit on time. */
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

  /** Leaves the rest of the pass to the next run. */
  async suspend(): Promise<void> {
    const { storage, lasting } = this.#context;
    lasting.set(this.#key, { from: this.#earlier?.from ?? (await storage.get<number>(BEGAN)), to: Date.now() });
  }

  /** Ends the pass, and queues what was postponed. */
  async end(): Promise<void> {
    const { storage, lasting, add } = this.#context;
    storage.set(FINISHED_PASS_BEGAN, this.#earlier?.from ?? this.runBegan);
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

  #note(request: Request, outcome: Outcome): void {
    this.#context.lasting.set(this.#tried + request.id, outcome, request);
  }
}
