import { randomUUID } from "node:crypto";
import { andThen } from "../awaitable.ts";
import type { Bus } from "../bus/bus.ts";
import type { Frontier, Offer } from "../contract/frontier.ts";
import type { Awaitable, Page } from "../contract/page.ts";
import type { Request, RequestInit } from "../contract/request.ts";
import { merge } from "../merge.ts";
import { isSource } from "../roles.ts";
import { digest, hostOf, keyOf, withoutFragment } from "../url.ts";
import type { Control } from "./control.ts";
import { leadersFirst, orderName, waitsFor } from "./order.ts";
import { checkRequest, resolve, withBody } from "./requests.ts";

/** The way into the frontier. */
export interface Intake<Item> {
  readonly bus: Bus<Item>;
  readonly frontier: Frontier;
  readonly control: Control;
  /** The start URLs, by id. */
  readonly startPages: ReadonlyMap<string, Request>;
  /** Hears of each request that was new. */
  readonly onQueued: () => void;
}

/** Runs the `admit` hooks. One that rewrites the URL need not spell it properly. */
export function admit<Item>(bus: Bus<Item>, request: Request, page?: Page): ReturnType<Bus<Item>["admit"]> {
  const { url } = request;
  const verdict = bus.admit(request, page);
  if ("skip" in verdict) return verdict;
  if (verdict.fragment !== undefined) verdict.fragment = undefined;
  if (verdict.precedes) verdict.precedes = orderName(verdict.precedes);
  if (verdict.url === url) return verdict;
  const rewritten = resolve(verdict.url, url);
  return typeof rewritten === "string" ? { ...verdict, url: rewritten } : rewritten;
}

interface Skipped {
  offer: Offer;
  url: string;
  reason: string;
  from: string | undefined;
}

/** New requests and skipped URLs on their way to the frontier, from one page or from none. */
export class Batch<Item> {
  /** Every request that was admitted and not flushed yet. */
  requests: Request[] = [];
  readonly #intake: Intake<Item>;
  readonly #parent: Request | undefined;
  readonly #namespace: string | undefined;
  #skips: Skipped[] = [];
  #repeats = 0;
  #undeduped = 0;

  /** Within a `namespace`, a request that is not de-duplicated gets the same id on a replay, and so is queued once. */
  constructor(intake: Intake<Item>, parent?: Request, namespace = parent?.id) {
    this.#intake = intake;
    this.#parent = parent;
    this.#namespace = namespace;
  }

  /** Gives the request, or `undefined` if it was skipped. */
  add(asked: RequestInit, page?: Page): Request | undefined {
    const { bus, startPages } = this.#intake;
    const parent = this.#parent;
    const init = withBody(asked);
    const from = init.from ?? page?.url ?? parent?.url;
    const href = resolve(init.url, page?.url ?? parent?.url);
    if (typeof href !== "string") return void this.#skip(init.url, init.url, href.skip, from);
    bus.checkHandlers(init);
    // A fragment means nothing to a server, but a request with its own key may want it for a browser.
    const url = init.key === undefined && init.dedupe !== false ? withoutFragment(href) : href;
    const depth = init.depth ?? (parent ? parent.depth + (isSource(parent) ? 0 : 1) : 0);
    const request: Request = merge(init, { id: "", url, depth, from, meta: init.meta ?? {} });
    if (url !== href) request.fragment = href.slice(url.length + 1);
    if (init.resource || init.task) request.auxiliary = true;
    if (parent?.session) request.session ??= parent.session;
    if (init.method) request.method = init.method.toUpperCase();
    if (parent && isSource(parent) && startPages.size > 0) keepStart(request, startPages.get(keyOf(request)));
    checkRequest(request);
    const verdict = admit(bus, request, page);
    if ("skip" in verdict)
      return void this.#skip(verdict.request?.url ?? url, keyOf(verdict.request ?? request), verdict.skip, from);
    verdict.id = init.dedupe === false ? this.#uniqueId(verdict) : keyOf(verdict);
    this.requests.push(verdict);
    return verdict;
  }

  /** Takes a request back, and tells whether it was still here. */
  remove(request: RequestInit): boolean {
    const index = this.requests.lastIndexOf(request as Request);
    if (index >= 0) this.requests.splice(index, 1);
    return index >= 0;
  }

  skip(urls: readonly string[], reason: string, exclude?: boolean): void {
    for (const url of urls) {
      const key = keyOf({ url });
      if (exclude || !this.#intake.startPages.has(key))
        this.#skip(withoutFragment(url), key, reason, this.#parent?.url, exclude);
    }
  }

  /** Counts a plain link as a duplicate without admitting it, if that is sure to be its end. */
  skipIfQueued(url: string): boolean {
    const { bus, frontier } = this.#intake;
    // An `admit` hook may ignore some of a URL's parameters, or keep its fragment, and so give it another key.
    if (bus.watchesRepeats || this.#parent?.session || !frontier.has?.(url) || /[?;#]/.test(url)) return false;
    this.#repeats++;
    return true;
  }

  /** In a `replay`, what the frontier has already is no duplicate. */
  flush(replay = false): Awaitable<void> {
    const { control, frontier } = this.#intake;
    const [requests, skips] = [leadersFirst(this.requests), this.#skips];
    if (control.halted) return undefined;
    if (this.#repeats > 0) control.counters.addTo("skipped", "duplicate", this.#repeats);
    this.#repeats = 0;
    if (requests.length + skips.length === 0) return undefined;
    this.requests = [];
    this.#skips = [];
    const offers = [...requests.map((request) => this.#offer(request)), ...skips.map((skip) => skip.offer)];
    return andThen(
      control.orFail(() => frontier.add(offers)),
      (fresh) => this.#report([...requests, ...skips], fresh, replay),
    );
  }

  #report(entries: readonly (Request | Skipped)[], fresh: readonly boolean[], replay: boolean): void {
    const { bus, control, onQueued } = this.#intake;
    const duplicates = replay ? 0 : fresh.filter((isFresh) => !isFresh).length;
    if (duplicates > 0) control.counters.addTo("skipped", "duplicate", duplicates);
    entries.forEach((entry, index) => {
      const { url, from } = entry;
      if (!fresh[index]) {
        if (!replay) bus.emit("skip", { url, reason: "duplicate", from });
      } else if ("offer" in entry) {
        control.counters.addTo("skipped", entry.reason);
        bus.emit("skip", { url, reason: entry.reason, from, ...bus.skipReasons.get(entry.reason) });
      } else onQueued();
    });
  }

  #offer(request: Request): Offer {
    const host = hostOf(request.url);
    return { request, host, after: waitsFor(request, host, this.#parent, this.#intake.bus.capacity) };
  }

  #skip(url: string, key: string, reason: string, from: string | undefined, exclude?: boolean): void {
    this.#skips.push({ offer: { skipped: key, exclude }, url, reason, from });
  }

  #uniqueId(request: Request): string {
    return `once ${digest(`${this.#namespace ?? randomUUID()} ${this.#undeduped++} ${keyOf(request)}`)}`;
  }
}

/** A start URL that a source lists too is queued from there, with the source's meta, and must remain a start URL. */
function keepStart(listed: Request, start: Request | undefined): void {
  if (!start) return;
  const meta = { ...listed.meta, follow: undefined, ...start.meta };
  Object.assign(listed, start, { handler: start.handler ?? listed.handler, from: listed.from, meta });
}
