import type { Extension } from "../contract/plugin.ts";
import type { Request } from "../contract/request.ts";
import { merge } from "../merge.ts";
import { countsAsPage } from "../roles.ts";
import { hostOf, siteOf } from "../url.ts";
import { checkAtLeast } from "./options.ts";

/**
 * Each limit is exact. When one ends a run, it is the result's `reason`: `max-pages`, `max-items` and so on. Default:
 * none.
 */
export interface LimitOptions {
  /** URLs that end as a page or a failure, over the whole crawl. Redirect hops and retries are not counted. */
  maxPages?: number;
  /** Items, over the whole crawl. */
  maxItems?: number;
  /** Links from a start page or a listed page, by the shortest way. */
  maxDepth?: number;
  /** The time that one run may take. */
  maxTimeMs?: number;
  /** Failed URLs in one run; in a shared crawl, those of all workers, who learn of them within a commit. */
  maxFailures?: number;
}

/**
 * Ends a crawl early. What was not fetched stays queued, so a crawl with state can go on under a higher limit.
 *
 * ```ts
 * engine.use(limits({ maxPages: 1000, maxTimeMs: 60_000 }));
 * ```
 */
export function limits({ maxPages, maxItems, maxDepth, maxTimeMs, maxFailures = Infinity }: LimitOptions): Extension {
  checkAtLeast(1, { maxPages, maxItems, maxTimeMs, maxFailures });
  checkAtLeast(0, { maxDepth });
  return {
    name: "limits",
    newLinksOnly: true,
    skipReasons: { depth: { limit: "max-depth" } },
    capacity: { pages: maxPages, items: maxItems },
    ...(maxDepth !== undefined && {
      admit: (request: Request) => inLevels(request, maxDepth),
      stage: "guard",
      fetch: async (request, next) =>
        request.depth > maxDepth && countsAsPage(request) ? { skip: "depth" } : next(request),
    }),
    setup({ stats, stop, shared }) {
      const failedBefore = shared ? 0 : stats.failed;
      const check = (): unknown => stats.failed - failedBefore >= maxFailures && stop("max-failures");
      const timer = maxTimeMs && maxTimeMs < 2 ** 31 ? setTimeout(() => stop("max-time"), maxTimeMs) : undefined;
      return {
        on: { fail: check, page: shared ? check : undefined },
        dispose: () => clearTimeout(timer),
      };
    },
  };
}

/**
 * Orders requests so that each gets the depth of the shortest way to it. A URL keeps the depth at which it is first
 * queued, and a slow page at depth 1 may still link to a URL that was already found at depth 3. So a request at
 * depth 3 is set aside until depth 1 is finished. One that is over the limit waits for the depth just above its own
 * as well, because a page there may redirect to it, which makes it a page within the limit.
 */
function inLevels(request: Request, maxDepth: number): Request {
  if (!countsAsPage(request) || request.precedes !== undefined) return request;
  const level = (depth: number): string => `depth ${depth} of ${siteOf(hostOf(request.url))}`;
  const levels = (request.depth > maxDepth ? [2, 1] : [2]).map((up) => level(request.depth - up));
  return merge(request, { precedes: level(request.depth), after: levels.concat(request.after ?? []) });
}
