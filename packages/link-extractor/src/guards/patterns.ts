import type { Context, Fetched, Next, Request } from "@crawl/core";
import { PatternCounts, type PatternSize, patternOf, regExpOf } from "./pattern-counts.ts";

/** A pattern has taken over a crawl when it has this many pages, and they are most of the crawl's. */
const MANY = 1000;
const WARNED = "warned";

/** Counts linked URLs by pattern, and caps them. It counts fetches, not links, since by then duplicates are gone. */
export class PatternWatch {
  readonly counts: PatternCounts;
  readonly #context: Context;
  readonly #max: number | undefined;
  /** The requests that were let through and have not ended, by id. They count against the cap. */
  readonly #open = new Map<string, PatternSize>();
  /** The number of open requests for each pattern, with its count, which `counts` may drop from memory meanwhile. */
  readonly #busy = new Map<string, { size: PatternSize; requests: number }>();
  #warned = false;

  constructor(context: Context, max: number | undefined) {
    this.#context = context;
    this.#max = max;
    // Workers would overwrite each other's counts, so each keeps its own.
    this.counts = new PatternCounts(context.shared ? undefined : context.storage, max !== undefined);
  }

  async load(): Promise<void> {
    await this.counts.load();
    this.#warned = (await this.#context.storage.get(WARNED)) === true;
  }

  /** `url` is the one that was linked, before any redirect, without its ignored parameters. */
  fetch(request: Request, url: string, next: Next): Promise<Fetched> {
    const pattern = this.#open.has(request.id) ? undefined : patternOf(url);
    if (pattern === undefined) return next(request);
    if (this.#max === undefined) return this.#letThrough(request, this.counts.get(pattern, url), next);
    return this.counts.recall(pattern, url).then((size) => this.#letThrough(request, size, next));
  }

  #letThrough(request: Request, size: PatternSize, next: Next): Promise<Fetched> {
    const { pattern } = size;
    const busy = this.#busy.get(pattern) ?? { size, requests: 0 };
    if (this.#max !== undefined && busy.size.pages + busy.requests >= this.#max) {
      this.counts.add(busy.size, "skipped");
      return Promise.resolve({ skip: "pattern" });
    }
    busy.requests++;
    this.#busy.set(pattern, busy);
    this.#open.set(request.id, busy.size);
    return next(request);
  }

  /** Call it when a request is finished, whether as a page, a failure or a skip. */
  end({ id }: Request): void {
    const size = this.#open.get(id);
    if (!size) return;
    this.#open.delete(id);
    const busy = this.#busy.get(size.pattern);
    if (busy && --busy.requests === 0) this.#busy.delete(size.pattern);
    this.counts.add(size, "pages");
    if (this.#max === undefined && !this.#warned && size.pages >= MANY) this.#warnIfDominant(size);
  }

  #warnIfDominant({ pattern, pages }: PatternSize): void {
    const { stats, storage, logger } = this.#context;
    if (pages * 2 < stats.pages + stats.satisfied + stats.failed) return;
    this.#warned = true;
    storage.set(WARNED, true);
    logger.warn(
      `${pages} of the pages so far are ${pattern}. If that is a calendar or a filter with no end, ` +
        `cap it with --max-per-pattern ${MANY} (guards.maxPerPattern), or leave it out with --deny '${regExpOf(pattern)}'`,
    );
  }
}
