import type { Awaitable } from "./page.ts";
import type { Request } from "./request.ts";

/** The limits on requests to one host. */
export interface Pace {
  /** Requests in flight at once. */
  perHost: number;
  /** The least time between the starts of two requests. */
  delayMs: number;
}

/** A request, with the host whose queue it is in. */
export interface Queued {
  request: Request;
  host: string;
}

/** What is offered to the frontier. */
export type Offer =
  /** A request, keyed by its `id`. It is set aside while a request whose `precedes` is in `after` is unfinished. */
  | (Queued & { after?: readonly string[] })
  /**
   * The key of a skipped URL. It is new unless it was queued or skipped before. With `exclude`, it can never be queued.
   */
  | { skipped: string; exclude?: boolean };

/** A request that one worker holds. */
export interface Lease extends Queued {
  /** The process crashed repeatedly with only this request in flight. The engine fails it without another try. */
  fatal?: boolean;
}

/** How a lease ends: its request is finished, or goes back to the front of a queue after `delayMs`. */
export type Settlement = { counted: boolean } | (Queued & { delayMs?: number });

/**
 * The two parts of the storage: `crawl` entries are deleted when the crawl is over, and `lasting` ones stay for later
 * crawls.
 */
export type Shelf = "crawl" | "lasting";

/** Sets a key, or deletes it if there is no value. */
export interface Write {
  shelf: Shelf;
  key: string;
  value: string | undefined;
}

/** What becomes durable together, or not at all. */
export interface Commit {
  /** The ids of finished requests. */
  finished: readonly string[];
  writes: readonly Write[];
  /** Amounts to add to the totals. */
  counts: ReadonlyMap<string, number>;
}

/** The queue, the seen set and the crawl's stored state. A request that was never committed is leased again. */
export interface Frontier {
  /** Whether its content outlives the process. */
  readonly durable: boolean;
  /** If other workers use it too, an id that all of them have and no other crawl does. */
  readonly sharedId?: string;
  /** Whether the crawl was finished before this run came, by other workers or by a run that died at its very end. */
  readonly over?: boolean;
  /** Requests not yet finished. */
  readonly size: number;
  /** Answers, for each offer, whether it was new. */
  add: (offers: readonly Offer[]) => Awaitable<boolean[]>;
  /**
   * Whether this key is known already, so that `add` would refuse it. Implement it only if it can answer without I/O.
   */
  has?: (key: string) => boolean;
  /**
   * Waits for a request whose host is ready. Gives `dry` when none is queued or held, `spent` when the quota of
   * pages or items is used up and no `resource` is unfinished, and `interrupted` after `interrupt`. Calls never overlap.
   */
  lease: () => Promise<Lease | "dry" | "spent" | "interrupted">;
  interrupt: () => void;
  /** Frees the lease's place on its host. If it was `unused`, the next request need not wait out the delay. */
  release: (lease: Lease, how: { unused: boolean; holdMs?: number }) => Awaitable<void>;
  /** Ends a released lease. A `counted` one uses up a page of the quota. */
  settle: (lease: Lease, settlement: Settlement) => Awaitable<void>;
  /** Takes up to `count` items from the quota, and gives how many it got. */
  reserve: (lease: Lease, count: number) => Awaitable<number>;
  /**
   * Reserves a key for `owner`, and returns false if another request has it. This is how two redirect chains that end
   * on one page handle it once. A queued request owns its own key until `disown`.
   */
  claim: (key: string, owner: string) => Awaitable<boolean>;
  /** Releases a request's own key, so that another can `claim` it. The key still counts as seen. */
  disown: (key: string) => Awaitable<void>;
  /**
   * Called when the engine starts to gather a commit. Skips that `add` has answered by then belong to it, and no later
   * ones.
   */
  beginCommit?: () => void;
  commit: (commit: Commit) => Promise<void>;
  read: (shelf: Shelf, key: string) => Awaitable<string | undefined>;
  scan: (shelf: Shelf, prefix: string) => AsyncIterable<[key: string, value: string]>;
  /** The sums of all committed counts. */
  totals: () => Awaitable<Map<string, number>>;
  /**
   * Ends the run. `over` says that there is nothing to resume, and `refused` that a `judge` hook held the run. `reason`
   * and `atLimit` are those of the result; after an error, `reason` is `error`. If it returns a `last` function, the
   * engine calls that after the exporters have closed.
   */
  close: (end: {
    over: boolean;
    reason: string;
    atLimit?: boolean;
    refused?: boolean;
  }) => Promise<{ resumable: boolean; last?: () => unknown }>;
}

/** Key-value tables, from which the engine can make a whole frontier for one process. */
export interface Tables {
  readonly durable: boolean;
  /** The same as `Frontier.over`. */
  readonly over?: boolean;
  /** Sees every `put`, flushed or not. */
  get: (table: string, key: string) => string | undefined;
  /** Deletes the key if there is no value. */
  put: (table: string, key: string, value: string | undefined) => void;
  scan: (table: string, prefix: string) => AsyncIterable<[key: string, value: string]>;
  /** Stores all puts so far in one atomic step; with `sync`, safely against a power cut. */
  flush: (sync: boolean) => Promise<void>;
  /** When the crawl is `over`, every table but `lasting` is emptied. */
  close: Frontier["close"];
}

/** What the engine gives a frontier. Plugins are set up after it opens, so call these only from the first lease on. */
export interface FrontierSetup {
  pace: (host: string) => Pace;
  capacity: () => Capacity;
  warn: (message: string) => void;
  /** Builds the built-in frontier on other tables. */
  onTables: (tables: Tables) => Promise<Frontier>;
}

/** How much the whole crawl may do. */
export interface Capacity {
  /** Requests in progress in this process. */
  concurrency: number;
  /** Requests in flight to one host. A `pace` hook can lower it for some. */
  perHost: number;
  /** URLs that end as a page or a failure. */
  pages: number;
  items: number;
}
