import { setMaxListeners } from "node:events";
import { mapError } from "../awaitable.ts";
import type { Awaitable } from "../contract/page.ts";
import type { Logger } from "../contract/plugin.ts";
import type { Result } from "../contract/result.ts";
import { Wakeup } from "../wakeup.ts";
import { Counters } from "./counters.ts";

/** Why a run ends early. With `now`, requests in flight are abandoned instead of finished. */
export interface Ending extends Pick<Result, "reason" | "atLimit" | "failure"> {
  now: boolean;
  paused?: boolean;
  error?: unknown;
}

/**
 * A run's counts, its log, and the means to end it. It exists before anything else in the run, and no two runs share
 * one.
 */
export class Control {
  readonly counters = new Counters();
  /** Counts its warnings in the stats, unlike `plainLogger`. */
  readonly logger: Logger;
  readonly plainLogger: Logger;
  /** Wakes the loop: a visit has ended, the committer has room, or the run is to end. */
  readonly wakeup = new Wakeup();
  readonly #abort = new AbortController();
  readonly signal: AbortSignal = this.#abort.signal;
  readonly #onEnd: (() => void)[] = [];
  #ending: Ending | undefined;

  constructor(logger: Logger) {
    setMaxListeners(0, this.signal);
    this.plainLogger = logger;
    this.logger = {
      ...logger,
      warn: (message, fields) => {
        this.counters.add("warnings");
        logger.warn(message, fields);
      },
    };
  }

  get ending(): Readonly<Ending> | undefined {
    return this.#ending;
  }

  /** Whether the run is ending at once, so that requests in flight are abandoned. */
  get halted(): boolean {
    return this.#ending?.now === true;
  }

  get hasThrown(): boolean {
    return this.#ending !== undefined && "error" in this.#ending;
  }

  onEnd(listener: () => void): void {
    this.#onEnd.push(listener);
  }

  /**
   * Ends the run. If it is ending already, the more severe ending wins: an error, then a failure, then the earlier one.
   * `now` is kept if either has it.
   */
  end(ending: Ending): void {
    const first = this.#ending ?? ending;
    const severity = (each: Ending): number => ("error" in each ? 2 : Number(each.failure !== undefined));
    this.#ending = { ...(severity(ending) > severity(first) ? ending : first), now: first.now || ending.now };
    for (const listener of this.#onEnd) listener();
    if (ending.now) this.#abort.abort();
    this.wakeup.wake();
  }

  fail(error: unknown): void {
    this.end({ reason: "error", now: true, error });
  }

  /** For calls to the frontier from within a page's work: their errors end the run, not only the page. */
  orFail<T>(call: () => Awaitable<T>): Awaitable<T> {
    return mapError(call, (error) => {
      this.fail(error);
      return error;
    });
  }

  /** Tells plugins that nothing more will be fetched. */
  abortRequests(): void {
    this.#abort.abort();
  }
}
