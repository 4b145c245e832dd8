import type { Extension } from "../contract/plugin.ts";
import { checkAtLeast } from "./options.ts";

export interface PolitenessOptions {
  /** Requests in progress at once. Default: 32. */
  concurrency?: number;
  /** Requests in flight to one host. Default: 4. */
  perHost?: number;
  /** The least time between the starts of two requests to a host. Default: 0. */
  delayMs?: number;
}

/**
 * Limits how many requests run at once, and how often one host is asked.
 *
 * ```ts
 * engine.use(politeness({ perHost: 1, delayMs: 500 }));
 * ```
 */
export function politeness({ concurrency, perHost, delayMs }: PolitenessOptions = {}): Extension {
  checkAtLeast(1, { concurrency, perHost });
  checkAtLeast(0, { delayMs });
  return { name: "politeness", capacity: { concurrency, perHost }, pace: delayMs ? () => ({ delayMs }) : undefined };
}
