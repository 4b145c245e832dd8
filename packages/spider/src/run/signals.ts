import type { Logger } from "@crawl/core";

export type Signal = "SIGINT" | "SIGTERM";

const SIGNALS: readonly Signal[] = ["SIGINT", "SIGTERM"];
/** A wrapper such as npm passes on the Ctrl+C that the terminal has already sent, which is not a second press. */
const ECHO_MS = 25;
/** How long a second signal leaves for saving what is finished. */
const GRACE_MS = 1000;

/** All running spiders share one listener, since Node warns of a leak from the eleventh on. */
const listeners = new Set<(signal: Signal) => void>();
function tellAll(signal: Signal): void {
  for (const listener of [...listeners]) listener(signal);
}

/** The first signal pauses, and the second aborts. `stop` ends the watch, and tells which signal came, if any. */
export function watchSignals(pause: () => void, abort: () => void, logger: Logger): { stop: () => Signal | undefined } {
  let first: { signal: Signal; at: number } | undefined;
  let deadline: NodeJS.Timeout | undefined;
  function listener(signal: Signal): void {
    if (!first) {
      first = { signal, at: performance.now() };
      logger.info("Pausing: finishing the requests in flight. Press Ctrl+C again to quit at once.");
      pause();
    } else if (performance.now() - first.at > ECHO_MS) {
      deadline ??= setTimeout(() => process.exit(signal === "SIGINT" ? 130 : 143), GRACE_MS);
      abort();
    }
  }
  if (listeners.size === 0) for (const signal of SIGNALS) process.on(signal, tellAll);
  listeners.add(listener);
  return {
    stop() {
      listeners.delete(listener);
      if (listeners.size === 0) for (const signal of SIGNALS) process.off(signal, tellAll);
      clearTimeout(deadline);
      return first?.signal;
    },
  };
}
