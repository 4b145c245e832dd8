import type { Context, RequestInit } from "@crawl/core";
import { ROBOTS_BYTES } from "../read/document.ts";
import { isAbsent, isRobots, type Step } from "../walk/discovery.ts";

/** The names of the plugin's handlers. */
export const READ = "sitemap:read";
export const FAILED = "sitemap:failed";

const URGENT = 1_000_000;
const CLIENT_ERRORS = Array.from({ length: 52 }, (_, index) => 400 + index);

/** What a sitemap request carries, so that any worker can go on from it. */
export interface Walk {
  step: Step;
  /** Whether the hosts of listed pages join the scope, or the one host that does. */
  widens: boolean | string;
  /** The hostname whose links wait for this walk, or `"*"`. */
  host: string;
  /** Whether a site with no sitemap is no cause for a warning. */
  optional: boolean;
}

/** The walk that begins with `step`. */
export function startWalk(step: Step, optional: boolean): Walk {
  const named = step.role === "named";
  return { step, widens: named, host: named ? "*" : new URL(step.url).hostname, optional };
}

/** Gives the function that makes a walk's next request. */
export function requestMaker(context: Context, maxBytes: number, first?: boolean): (walk: Walk) => RequestInit {
  const limited = Number.isFinite(context.capacity.pages) || Number.isFinite(context.capacity.items);
  return (walk) => {
    const { step } = walk;
    const { url } = step;
    return {
      url,
      key: `sitemap ${context.keyOf({ url })}`,
      auxiliary: true,
      stream: true,
      handler: READ,
      errorHandler: FAILED,
      // Under a limit, the pages that are known already go before an index's other children.
      priority: limited && step.depth > 0 ? -URGENT : URGENT,
      ...(isRobots(step) ? { maxBytes: ROBOTS_BYTES, truncate: true } : { maxBytes }),
      ...(step.search && { handleStatuses: CLIENT_ERRORS.filter((status) => isAbsent(step, status)) }),
      ...(step.role === "robots" && { seed: true }),
      ...((first ?? !limited) && { precedes: walk.host }),
      meta: { sitemapWalk: walk },
    };
  };
}

/** Gives a seed the user name and password of the address that the user named. The engine takes them out again. */
export function withCredentialsOf(address: string | URL, seed: RequestInit): RequestInit {
  const { username, password } = new URL(address);
  return username || password ? { ...seed, url: Object.assign(new URL(seed.url), { username, password }).href } : seed;
}
