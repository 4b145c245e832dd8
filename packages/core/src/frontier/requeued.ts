import type { Queued } from "../contract/frontier.ts";
import { outlastsQuota } from "../roles.ts";
import { Heap, type Placed } from "./heap.ts";

/** A request that has left the backlog and is not committed yet. */
export interface Open extends Queued {
  /** How many times the process died while it was in flight. */
  deaths: number;
  /** Milliseconds since the epoch. */
  notBefore: number;
}

/** Requests that were put back. Once due, they go before the rest of their host's queue. */
export class Requeued {
  size = 0;
  /** How many of these requests are resources, which go before all pages. */
  resourceCount = 0;
  readonly #due = new Map<string, Open[]>();
  readonly #waiting = new Heap<Placed & { open: Open; dueAt: number }>((a, b) => a.dueAt - b.dueAt);
  readonly #onDue: (host: string) => void;

  constructor(onDue: (host: string) => void) {
    this.#onDue = onDue;
  }

  add(open: Open): void {
    this.size++;
    if (outlastsQuota(open.request)) this.resourceCount++;
    this.#waiting.push({ at: -1, open, dueAt: performance.now() + Math.max(0, open.notBefore - Date.now()) });
  }

  /** Moves the requests whose delay has passed to their hosts' lists. */
  wake(now: number): void {
    for (let next = this.#waiting.first; next && next.dueAt <= now; next = this.#waiting.first) {
      this.#waiting.remove(next);
      const { host } = next.open;
      const due = this.#due.get(host) ?? [];
      due[outlastsQuota(next.open.request) ? "unshift" : "push"](next.open);
      this.#due.set(host, due);
      this.#onDue(host);
    }
  }

  get wakeAt(): number {
    return this.#waiting.first?.dueAt ?? Infinity;
  }

  peek(host: string): Open | undefined {
    return this.#due.get(host)?.[0];
  }

  shift(host: string): Open | undefined {
    const due = this.#due.get(host);
    if (!due) return undefined;
    if (due.length === 1) this.#due.delete(host);
    const open = due.shift() as Open;
    this.size--;
    if (outlastsQuota(open.request)) this.resourceCount--;
    return open;
  }
}
