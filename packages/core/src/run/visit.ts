import { isPending } from "../awaitable.ts";
import type { Lease } from "../contract/frontier.ts";
import type { Awaitable, Fetched, Requeue, Skip } from "../contract/page.ts";
import type { Request } from "../contract/request.ts";
import { crawlError } from "../errors.ts";
import { countsAsPage, outlastsQuota } from "../roles.ts";
import { hostOf } from "../url.ts";
import { type Finished, failedBy, type Outcome, outcomeOf, recovered } from "./outcome.ts";
import type { InFlight, Parts } from "./parts.ts";

/** One lease, from the fetch to its place in the next commit. */
export class Visit<Item> implements InFlight {
  readonly request: Request;
  readonly #parts: Parts<Item>;
  readonly #lease: Lease;
  readonly #sentBefore: number;
  #released: Awaitable<void> | undefined;
  #isReleased = false;
  #ended: Promise<void> | undefined;

  constructor(parts: Parts<Item>, lease: Lease) {
    this.request = lease.request;
    this.#parts = parts;
    this.#lease = lease;
    this.#sentBefore = parts.network.sentTo(lease.host);
  }

  async perform(): Promise<void> {
    const outcome = await this.#work();
    if (!this.#parts.control.halted) await this.#end(outcome);
  }

  /** Puts the request back untouched, without waiting for its fetch or its handler. */
  abandon(): Promise<void> {
    return this.#end({ requeue: this.request });
  }

  async #work(): Promise<Outcome<Item>> {
    const [parts, request] = [this.#parts, this.request];
    if (this.#lease.fatal) {
      const error = crawlError("CRAWL_FATAL_PAGE", "The process died each time it worked on this page");
      return failedBy(parts, request, Object.assign(error, { permanent: true }));
    }
    const fetched: Fetched | { error: unknown } = request.task
      ? { url: request.url, status: 204, headers: {}, body: new Uint8Array() }
      : await parts.network.fetch(request).catch((error: unknown) => recovered(parts, request, error));
    if (parts.control.halted) return { requeue: request };
    if ("error" in fetched) return failedBy(parts, request, fetched.error);
    // The host is free once the body is in, however long the handler takes.
    const releasing = "status" in fetched && (!fetched.stream || fetched.holdMs) && this.#release(fetched.holdMs);
    if (isPending(releasing)) await releasing;
    return await outcomeOf(parts, request, fetched);
  }

  #release(holdMs?: number): Awaitable<void> {
    if (this.#isReleased) return this.#released;
    this.#isReleased = true;
    const unused = this.#parts.network.sentTo(this.#lease.host) === this.#sentBefore;
    this.#released = this.#parts.control.orFail(() => this.#parts.frontier.release(this.#lease, { unused, holdMs }));
    return this.#released;
  }

  #end(outcome: Outcome<Item>): Promise<void> {
    this.#ended ??= (async () => {
      const releasing = this.#release("requeue" in outcome ? outcome.holdMs : 0);
      if (isPending(releasing)) await releasing;
      if ("requeue" in outcome) await this.#putBack(outcome);
      else if ("skip" in outcome) await this.#skip(outcome);
      else await this.#finish(outcome);
      this.#parts.bus.emit("done", { request: this.request });
    })();
    return this.#ended;
  }

  async #putBack(outcome: Requeue): Promise<void> {
    const { bus, control, frontier, ledger } = this.#parts;
    const [before, after] = [this.request, outcome.requeue];
    ledger.untie(before.id, false);
    if ((after.retried ?? 0) > (before.retried ?? 0)) control.counters.add("retries");
    if ((after.redirects?.length ?? 0) > (before.redirects?.length ?? 0)) control.counters.add("redirects");
    if (after !== before) bus.emit("requeue", { request: before, ...outcome });
    await frontier.settle(this.#lease, { request: after, host: hostOf(after.url), delayMs: outcome.delayMs });
  }

  async #skip({ skip: reason, satisfied, url }: Skip & { url?: string }): Promise<void> {
    const { bus, committer, control, frontier, ledger } = this.#parts;
    const { request } = this;
    await frontier.settle(this.#lease, { counted: false });
    control.counters.addTo("skipped", reason);
    if (satisfied) control.counters.add(request.resource ? "resources" : "satisfied");
    const meaning = { ...bus.skipReasons.get(reason), ...(satisfied && { satisfied }) };
    bus.emit("skip", { url: url ?? request.url, reason, from: url ? request.url : request.from, request, ...meaning });
    bus.emit("finish", { request });
    ledger.untie(request.id, true);
    committer.add(request.id, []);
  }

  async #finish(outcome: Finished<Item>): Promise<void> {
    const { bus, control, delivery, failureLog, frontier, ledger } = this.#parts;
    const { request } = this;
    const wanted = outcome.items.length;
    const granted = wanted && bus.capacity.items < Infinity ? await frontier.reserve(this.#lease, wanted) : wanted;
    // A page with no room for any item waits for a higher quota. A resource would only be leased again at once.
    if ((wanted && !granted && !outlastsQuota(request)) || control.halted) return this.#putBack({ requeue: request });
    const settling = frontier.settle(this.#lease, { counted: countsAsPage(request) });
    // Waiting only if need be lets a limit stop the run before another request can finish.
    if (settling) await settling;
    // No await from here on: the counts, the writes and the items must land in the same commit.
    if ("failure" in outcome) {
      failureLog.add(outcome.failure);
      bus.emit("fail", outcome.failure);
    } else if (countsAsPage(request)) {
      control.counters.add("pages");
      bus.emit("page", { page: outcome.page });
    } else if (request.resource && !request.task) control.counters.add("resources");
    bus.emit("finish", { request });
    ledger.untie(request.id, true);
    delivery.deliver(request.id, outcome, granted);
  }
}
