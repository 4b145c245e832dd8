/** The longest delay that a timer takes; a longer one would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Lets one waiter sleep until something changes. A `wake` with nobody waiting is lost, so check before waiting. */
export class Wakeup {
  #resolve: (() => void) | undefined;
  #timer: NodeJS.Timeout | undefined;

  wait(atMostMs = Infinity): Promise<void> {
    return new Promise((resolve) => {
      this.#resolve = resolve;
      if (atMostMs < Infinity) this.#timer = setTimeout(resolve, Math.min(Math.ceil(atMostMs), MAX_TIMER_MS));
    });
  }

  wake(): void {
    clearTimeout(this.#timer);
    this.#resolve?.();
    this.#resolve = this.#timer = undefined;
  }
}
