import type { Context, Fetched, Next, Request } from "@crawl/core";
import { isDownStatus, isHandled, isNoAnswer, type Outcome } from "./signs.ts";

/** After this many failures in a row a host is probed. It doubles each time that the probe is answered. */
const FAILURES_TO_PROBE = 3;
/** After this many more origins, the healthy ones are dropped from memory. The storage still has them. */
const IN_MEMORY = 10_000;
const STORE_EVERY_MS = 5000;
/** A doubted request that has not come up again after this long was taken by another worker. */
const DOUBT_MS = 600_000;

/** A URL that worked, to probe with. A page is best, since robots.txt is often served while the site is down. */
export interface KnownGood {
  url: string;
  isPage: boolean;
}

/** What later runs and other workers learn of an origin. */
interface Stored {
  knownGood?: KnownGood;
  downSince?: number;
}

export interface Outage {
  since: number;
  probes: number;
  probeAt: number;
  /** Only its robots.txt is known to fail, so an answer to a probe does not end the outage. */
  ofRobots: boolean;
  givenUp: boolean;
}

/** What one run knows of an origin. `answeredAt` and `failedAt` are by `performance.now`, to tell what came first. */
export class Health {
  readonly origin: string;
  knownGood: KnownGood | undefined;
  /** When the latest request that got an answer was sent. */
  answeredAt = -Infinity;
  failedAt = -Infinity;
  /** The number of failures in a row, the time of the first, and the cause of the last. */
  failures = 0;
  failingSince = 0;
  cause = "";
  failuresToProbe = FAILURES_TO_PROBE;
  outage: Outage | undefined;
  probing: Promise<unknown> | undefined;
  /** Requests whose last try failed, by id. These failures become final once a later request is answered. */
  doubted: Map<string, { outcome: Outcome; at: number }> | undefined;
  storedAt = -Infinity;

  constructor(origin: string) {
    this.origin = origin;
  }

  get host(): string {
    return this.origin.slice(this.origin.indexOf("//") + 2);
  }

  /** Before the first answer one failure is enough, since that is probably of robots.txt, which has few retries. */
  get needsProbe(): boolean {
    return this.outage !== undefined || this.failures >= (this.answeredAt > -Infinity ? this.failuresToProbe : 1);
  }

  doubt(id: string, outcome: Outcome): void {
    const at = performance.now();
    this.doubted ??= new Map();
    for (const [other, doubt] of this.doubted) {
      if (at - doubt.at < DOUBT_MS) break;
      this.doubted.delete(other);
    }
    this.doubted.set(id, { outcome, at });
  }

  fail(cause: string): void {
    this.failedAt = performance.now();
    this.cause = cause;
    if (this.failures++ === 0) this.failingSince = this.failedAt;
  }
}

/** Tracks the health of a run's origins, by watching every request that goes to the network. */
export class Origins {
  readonly #context: Context;
  readonly #onBack: (health: Health, outage: Outage) => void;
  readonly #all = new Map<string, Health>();
  readonly #startedAt = Date.now();
  #room = IN_MEMORY;

  constructor(context: Context, onBack: (health: Health, outage: Outage) => void) {
    this.#context = context;
    this.#onBack = onBack;
  }

  of(url: string): Health {
    const origin = url.slice(0, url.indexOf("/", "https://".length));
    return this.#all.get(origin) ?? this.#add(origin.includes("@") ? new URL(url).origin : origin);
  }

  async observe(request: Request, next: Next): Promise<Fetched> {
    const sentAt = performance.now();
    try {
      const fetched = await next(request);
      if (!("status" in fetched)) return fetched;
      const { status } = fetched;
      if (!isDownStatus(status)) this.#noteAnswer(request, status, sentAt);
      else if (!isHandled(request, status)) this.of(request.url).fail(`HTTP ${status}`);
      return fetched;
    } catch (error) {
      if (isNoAnswer(error)) this.of(request.url).fail((error as Error).message.replace(/ \(.*/s, ""));
      throw error;
    }
  }

  /** Ends the origin's run of failures, and its outage. */
  clear(health: Health): void {
    const { outage } = health;
    health.failures = 0;
    health.outage = undefined;
    if (!outage) return;
    this.#store(health);
    this.#onBack(health, outage);
  }

  /** A URL on the origin that worked in this run, in an earlier one or for another worker. */
  async knownGood(health: Health): Promise<KnownGood | undefined> {
    if (health.knownGood?.isPage) return health.knownGood;
    const stored = (await this.#context.storage.get<Stored>(health.origin))?.knownGood;
    if (stored?.isPage || !health.knownGood) health.knownGood = stored ?? health.knownGood;
    return health.knownGood;
  }

  /** Stores the outage for other workers, and adopts their start time if it is earlier, though not from before this run. */
  async share(health: Health, outage: Outage): Promise<void> {
    const { downSince = Infinity } = (await this.#context.storage.get<Stored>(health.origin)) ?? {};
    outage.since = Math.min(outage.since, Math.max(downSince, this.#startedAt));
    this.#store(health);
  }

  #noteAnswer({ url, method = "GET", auxiliary }: Request, status: number, sentAt: number): void {
    const health = this.of(url);
    const isPage = !auxiliary && status < 400 && (status < 300 || status === 304);
    const { knownGood, failures, outage } = health;
    health.answeredAt = Math.max(health.answeredAt, sentAt);
    if (!auxiliary) health.failuresToProbe = FAILURES_TO_PROBE;
    // A request that is not for a page may have a log-in's secrets in its query, so it is never kept for probes.
    if (method === "GET" && (isPage || !(knownGood?.isPage || url.includes("?")))) health.knownGood = { url, isPage };
    // The answer to a request from before the failures says nothing of how the origin is now.
    if ((failures > 0 || outage) && sentAt > health.failingSince && !(outage?.ofRobots && auxiliary))
      this.clear(health);
    if (isPage && (!knownGood?.isPage || sentAt - health.storedAt > STORE_EVERY_MS)) this.#store(health);
  }

  #store(health: Health): void {
    health.storedAt = performance.now();
    const stored: Stored = { knownGood: health.knownGood, downSince: health.outage?.since };
    this.#context.storage.set(health.origin, stored);
  }

  #add(origin: string): Health {
    if (this.#all.size >= this.#room) {
      for (const [name, { outage, probing, doubted }] of this.#all)
        if (!outage && !probing && !doubted?.size) this.#all.delete(name);
      this.#room = this.#all.size + IN_MEMORY;
    }
    const health = this.#all.get(origin) ?? new Health(origin);
    this.#all.set(origin, health);
    return health;
  }
}
