import type { Context, Fetched, Next, Request, RequestInit } from "@crawl/core";
import { codeOf } from "../errors.ts";
import { type Health, type KnownGood, Origins } from "./health.ts";
import { Reporter } from "./reporter.ts";
import { failureOf, holdOf, isRepeatable, type Outcome, outcomeOf, replay } from "./signs.ts";

/** How often a request's failure may be put down to an outage, so that a page which crashes its server does fail. */
const MAX_EXCUSES = 3;
const BACK_OFF = { leastMs: 50, factor: 1.5, mostMs: 15_000 };
/** A host that was given up on is still probed this often, for the sake of URLs that are found later. */
const SECOND_CHANCE_MS = 60_000;
/** With no URL known to work, it takes this many failures to tell a dead host from some broken pages. */
const FAILURES_WITHOUT_PROBE = 20;
/** Every nth probe is the waiting request itself. That is rarer for a request that may have caused the outage. */
const PROBES_A_TURN = { usual: 2, suspect: 8 };
const PROBE_BYTES = 64 * 1024;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Settings {
  maxOutageMs: number;
  retries: number;
  retryDelayMs: number;
}

const isRobotsError = (outcome: Outcome): boolean =>
  "error" in outcome && codeOf(outcome.error) === "ROBOTS_UNREACHABLE";

/** Decides whether each request is sent, is held back, or waits while its host is probed. */
export class Watch {
  readonly origins: Origins;
  readonly reporter: Reporter;
  readonly #context: Context;
  readonly #settings: Settings;

  constructor(context: Context, settings: Settings) {
    this.#context = context;
    this.#settings = settings;
    this.reporter = new Reporter(context, settings.maxOutageMs);
    this.origins = new Origins(context, (health, outage) => this.reporter.back(health, outage));
  }

  fetch(request: Request, next: Next): Promise<Fetched> {
    const health = this.origins.of(request.url);
    if (request.seed && request.redirects) this.reporter.noteStartHop(health);
    return health.needsProbe || health.doubted?.has(request.id)
      ? this.#fetchInTrouble(health, request, next)
      : this.#send(health, request, next);
  }

  async #send(health: Health, request: Request, next: Next): Promise<Fetched> {
    // Only the first request to fail can have brought the host down.
    const blame = Number(health.failures === 0);
    const outcome = await outcomeOf(next(request));
    if (isRobotsError(outcome) && (await this.origins.knownGood(health))?.isPage)
      return this.#hold(health, request, outcome, Date.now());
    const failure = failureOf(request, outcome, this.#settings.retries);
    if (!failure || (failure === "retry" && !health.outage)) return replay(outcome);
    const excused = (request.excused ?? 0) + blame;
    if (excused > MAX_EXCUSES || !isRepeatable(request) || !(await this.origins.knownGood(health)))
      return replay(outcome);
    discard(outcome);
    if (!health.outage) health.doubt(request.id, outcome);
    // During the delay another request may show that the host works, which saves a probe.
    const delayMs = health.needsProbe ? 0 : this.#settings.retryDelayMs;
    return { requeue: { ...request, excused }, delayMs, holdMs: holdOf(outcome) };
  }

  async #fetchInTrouble(health: Health, request: Request, next: Next): Promise<Fetched> {
    const doubt = health.doubted?.get(request.id);
    if (doubt && health.answeredAt > doubt.at) {
      health.doubted?.delete(request.id);
      // The server's Retry-After has been waited out.
      const fetched = replay(doubt.outcome);
      return "status" in fetched ? { ...fetched, holdMs: 0 } : fetched;
    }
    const knownGood = await this.origins.knownGood(health);
    const { outage, probing } = health;
    const waitMs = outage ? outage.probeAt - Date.now() : 0;
    if (outage?.givenUp && (probing || waitMs > 0)) return this.reporter.refuse(health, request);
    if (probing) return probing.then(() => ({ requeue: request }));
    if (waitMs > 0) return { requeue: request, holdMs: waitMs };
    const isHopeless =
      health.failures >= FAILURES_WITHOUT_PROBE &&
      performance.now() - health.failingSince >= this.#settings.maxOutageMs;
    if (!knownGood && !outage && !isHopeless) return this.#send(health, request, next);
    const probe = this.#probe(health, knownGood, request, next).finally(() => {
      health.probing = undefined;
    });
    health.probing = probe.catch(() => {});
    return probe;
  }

  /** Tests the host. Now and then the waiting request is the probe, in case the URL that used to work has broken. */
  async #probe(health: Health, knownGood: KnownGood | undefined, request: Request, next: Next): Promise<Fetched> {
    const [{ outage }, sentAt, now] = [health, performance.now(), Date.now()];
    const isDue = outage && (outage.probes + 1) % PROBES_A_TURN[request.excused ? "suspect" : "usual"] === 0;
    const takesTurn = isDue && health.answeredAt > -Infinity && isRepeatable(request);
    if (!knownGood || outage?.ofRobots || takesTurn) {
      const outcome = await outcomeOf(next(request));
      const failed = isRobotsError(outcome) || failureOf(request, outcome, Infinity);
      if (!failed || !(isRepeatable(request) || isRobotsError(outcome))) return replay(outcome);
      return this.#hold(health, request, outcome, knownGood ? now : now - (sentAt - health.failingSince));
    }
    const outcome = await outcomeOf(this.#context.fetch(probeOf(knownGood, request)));
    if (health.answeredAt < sentAt && health.failedAt > sentAt) return this.#hold(health, request, outcome, now);
    // The host answered, or the probe failed for a reason that is no outage. Either way, its requests go on.
    health.answeredAt = Math.max(health.answeredAt, sentAt);
    health.failuresToProbe *= 2;
    this.origins.clear(health);
    return { requeue: request };
  }

  /** After a failed probe: makes the host's requests wait longer, or gives the host up once `maxOutageMs` is over. */
  async #hold(health: Health, request: Request, outcome: Outcome, sentAt: number): Promise<Fetched> {
    const { maxOutageMs, retryDelayMs } = this.#settings;
    discard(outcome);
    health.doubted = undefined;
    health.outage ??= { since: sentAt, probes: 0, probeAt: 0, ofRobots: false, givenUp: false };
    const { outage } = health;
    if (isRobotsError(outcome)) {
      outage.ofRobots = true;
      health.cause = "its robots.txt cannot be read";
    }
    await this.origins.share(health, outage);
    const leftMs = outage.since + maxOutageMs - Date.now();
    if (leftMs <= 0) {
      const isNew = !outage.givenUp;
      Object.assign(outage, { givenUp: true, probeAt: Date.now() + SECOND_CHANCE_MS });
      if (isNew && (await this.reporter.giveUp(health, outage))) return { requeue: request };
      return this.reporter.refuse(health, request);
    }
    const backOffMs = Math.max(retryDelayMs, BACK_OFF.leastMs) * BACK_OFF.factor ** outage.probes++;
    const holdMs = Math.max(Math.min(backOffMs, BACK_OFF.mostMs, leftMs), holdOf(outcome));
    outage.probeAt = Date.now() + holdMs;
    this.reporter.wait(health, outage);
    return { requeue: request, holdMs };
  }
}

function discard(outcome: Outcome): void {
  if ("fetched" in outcome && "status" in outcome.fetched) outcome.fetched.stream?.cancel();
}

function probeOf({ url }: KnownGood, { session, proxy, resource }: Request): RequestInit {
  const briefly = { maxBytes: PROBE_BYTES, truncate: true, handleStatuses: REDIRECTS };
  return { url, session, proxy, resource, cache: false, headers: { "cache-control": "no-cache" }, ...briefly };
}
