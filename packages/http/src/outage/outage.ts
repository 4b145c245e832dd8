import type { Context, Extension } from "@crawl/core";
import { checkAtLeast } from "../errors.ts";
import type { RetryOptions } from "../retry.ts";
import { Watch } from "./watch.ts";

declare module "@crawl/core" {
  interface Request {
    /** How often this request was the first to fail in an outage, and so was tried again. Set by the outage plugin. */
    excused?: number;
  }
}

export interface OutageOptions {
  /** How long a host that has stopped answering is waited for. Default: 300,000 in a spider; in `http`, not at all. */
  maxOutageMs?: number;
}

/** Holds the URLs of a host that has stopped answering, and probes it until it is back or `maxOutageMs` is over. */
export function outage(maxOutageMs: number, { retries = 2, retryDelayMs = 500 }: RetryOptions): Extension {
  checkAtLeast(0, { maxOutageMs });
  const watches = new WeakMap<Context, Watch>();
  return {
    name: "outage",
    // Observing happens below the cache, where every real attempt passes, side fetches included.
    stage: "pace",
    fetch: (request, next, context) => (watches.get(context) as Watch).origins.observe(request, next),
    setup(context) {
      const watch = new Watch(context, { maxOutageMs, retries, retryDelayMs });
      watches.set(context, watch);
      // Deciding happens above robots.txt and retries, so that an outage uses up the tries of neither.
      return {
        stage: "guard",
        fetch: (request, next) => watch.fetch(request, next),
        on: { seed: ({ url }) => watch.reporter.noteSeed(url) },
      };
    },
  };
}
