import type { Pace } from "../contract/frontier.ts";
import { Heap, type Placed } from "./heap.ts";

/**
 * `active` counts its requests in flight, and `served` all its leases. Among otherwise equal hosts, the lowest `turn`
 * goes first.
 */
interface Host extends Placed {
  name: string;
  active: number;
  lastStart: number;
  heldUntil: number;
  readyAt: number;
  priority: number;
  turn: number;
  served: number;
}

/** A host keeps its turn for a while, so that its connection is used while it is warm and few are open at once. */
const LEASES_A_TURN = 16;

/** One request's place on a host. */
export interface Slot {
  host: Host;
  start: number;
  previousStart: number;
}

/** Decides which host goes next. It enforces each host's pace, and knows nothing of why it is what it is. */
export class Schedule {
  readonly #hosts = new Map<string, Host>();
  readonly #asleep = new Heap<Host>((a, b) => a.readyAt - b.readyAt);
  // Favouring the host with fewer requests in flight keeps slow hosts from gathering every slot.
  readonly #ready = new Heap<Host>((a, b) => b.priority - a.priority || a.active - b.active || a.turn - b.turn);
  readonly #paceOf: (host: string) => Pace;
  readonly #priorityOf: (host: string) => number | undefined;
  readonly #changed = new Set<string>();
  #turns = 0;

  /** `priorityOf` gives that of a host's next request, or `undefined` if it has none. */
  constructor(paceOf: (host: string) => Pace, priorityOf: (host: string) => number | undefined) {
    this.#paceOf = paceOf;
    this.#priorityOf = priorityOf;
  }

  /** Says that a host's queue has changed. */
  touch(name: string): void {
    this.#changed.add(name);
  }

  /** The host to serve now, if any is ready. */
  next(now: number): string | undefined {
    for (const name of this.#changed) this.#reschedule(this.#host(name), now);
    this.#changed.clear();
    while (this.#asleep.first && this.#asleep.first.readyAt <= now) this.#reschedule(this.#asleep.first, now);
    return this.#ready.first?.name;
  }

  get wakeAt(): number {
    return this.#asleep.first?.readyAt ?? Infinity;
  }

  occupy(name: string, now: number): Slot {
    const host = this.#host(name);
    const slot = { host, start: now, previousStart: host.lastStart };
    this.#unschedule(host);
    host.active++;
    host.lastStart = now;
    if (++host.served % LEASES_A_TURN === 0) host.turn = ++this.#turns;
    return slot;
  }

  /**
   * Ends a request's use of its host. If it was `unused`, nothing was sent, so the host's delay does not start again.
   */
  vacate({ host, start, previousStart }: Slot, unused: boolean, heldUntil: number): void {
    this.#unschedule(host);
    host.active--;
    host.heldUntil = Math.max(host.heldUntil, heldUntil);
    if (unused && host.lastStart === start) host.lastStart = previousStart;
  }

  /** Takes a host out of the heaps, which must be done before the fields that order them change. */
  #unschedule(host: Host): void {
    this.#ready.remove(host);
    this.#asleep.remove(host);
    this.#changed.add(host.name);
  }

  #reschedule(host: Host, now: number): void {
    this.#ready.remove(host);
    this.#asleep.remove(host);
    const priority = this.#priorityOf(host.name);
    if (priority === undefined) return;
    const { perHost, delayMs } = this.#paceOf(host.name);
    if (host.active >= perHost) return;
    host.priority = priority;
    host.readyAt = Math.max(host.lastStart + delayMs, host.heldUntil);
    (host.readyAt > now ? this.#asleep : this.#ready).push(host);
  }

  #host(name: string): Host {
    let host = this.#hosts.get(name);
    if (!host) {
      host = {
        name,
        at: -1,
        active: 0,
        lastStart: -Infinity,
        heldUntil: 0,
        readyAt: 0,
        priority: 0,
        served: 0,
        turn: ++this.#turns,
      };
      this.#hosts.set(name, host);
    }
    return host;
  }
}
