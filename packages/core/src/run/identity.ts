import { crawlError } from "../errors.ts";
import { digest, withoutCredentials } from "../url.ts";

/** What a resumed crawl must have in common with the run that began it. */
export interface Identity {
  seeds: string;
  /** A start URL, for messages. */
  example: string;
  outputs: string[];
}

export const digestOf = (ids: readonly string[]): string => digest([...new Set(ids)].sort().join("\n"));

/**
 * Refuses to resume a different crawl. Older states hashed the start URLs with their passwords, and `olderSeeds` is
 * that digest.
 */
export function checkIdentity(stored: Identity, current: Identity, olderSeeds: string): void {
  const refuse = (difference: string): never => {
    const advice = "Repeat the original command to resume it, or keep this crawl's state elsewhere.";
    throw crawlError("CRAWL_STATE_MISMATCH", `The stored crawl has different ${difference}. ${advice}`);
  };
  if (stored.seeds !== current.seeds && stored.seeds !== olderSeeds)
    refuse(`start URLs or sources (it began from ${withoutCredentials(stored.example)})`);
  if (String(stored.outputs) !== String(current.outputs))
    refuse(`outputs (${stored.outputs.join(", ") || "no files"})`);
}
