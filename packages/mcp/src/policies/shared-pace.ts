import type { Extension } from "@crawl/core";
import type { McpOptions } from "../options.ts";
import { Recent } from "../recent.ts";

const MAX_HOSTS = 10_000;
/** How soon a call asks again for a host whose every place is taken by other calls. */
const BUSY_MS = 25;

interface Host {
  inFlight: number;
  lastStart: number;
  /** From the site's Retry-After, or a 429 or 503. */
  heldUntil: number;
  crawlDelayMs: number;
}

/** Each call is a crawl of its own, which would pace only itself. This holds all of them to one pace for each host. */
export interface SharedPace {
  plugin: Extension;
  /** Tells of a robots.txt that was just fetched, and the delay that it asks for. */
  noteRobots: (host: string, crawlDelayMs: number) => void;
}

export function sharedPace({ delayMs = 0, perHost = 4 }: McpOptions): SharedPace {
  const hosts = new Recent<Host>(MAX_HOSTS);
  function hostNamed(name: string): Host {
    const host = hosts.get(name) ?? { inFlight: 0, lastStart: -Infinity, heldUntil: 0, crawlDelayMs: 0 };
    hosts.set(name, host);
    return host;
  }
  return {
    noteRobots: (name, crawlDelayMs) => Object.assign(hostNamed(name), { crawlDelayMs, lastStart: performance.now() }),
    plugin: {
      name: "shared-pace",
      stage: "guard",
      async fetch(request, next) {
        const name = new URL(request.url).host;
        const host = hostNamed(name);
        const now = performance.now();
        const holdMs = Math.max(host.lastStart + Math.max(delayMs, host.crawlDelayMs), host.heldUntil) - now;
        if (holdMs > 0 || host.inFlight >= perHost)
          return { requeue: request, holdMs: holdMs > 0 ? Math.ceil(holdMs) : BUSY_MS };
        host.lastStart = now;
        host.inFlight++;
        try {
          const fetched = await next(request);
          if ("holdMs" in fetched && fetched.holdMs)
            host.heldUntil = Math.max(host.heldUntil, performance.now() + fetched.holdMs);
          return fetched;
        } finally {
          host.inFlight--;
        }
      },
    },
  };
}
