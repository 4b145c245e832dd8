import type { Frontier } from "../contract/frontier.ts";
import type { Result } from "../contract/result.ts";

// A frontier may keep a run that a `judge` hook held. The next run can then judge it again, with no new crawl.

export const HELD = "held";

/** What is stored about a held run. */
export interface Held {
  /** The limit that it met, if any. */
  limit?: string;
  /** Its outputs were thrown away, so the next ones must be given all its items. */
  lacksOutputs: boolean;
}

export async function readHeld(frontier: Frontier): Promise<Held | undefined> {
  const json = await frontier.read("crawl", HELD);
  return json === undefined ? undefined : JSON.parse(json);
}

/** Records that a run was held, or removes that record once the run is published. */
export async function noteVerdict(frontier: Frontier, { atLimit, reason }: Result, refused: boolean): Promise<void> {
  if (!frontier.durable || frontier.sharedId || !(refused || (await readHeld(frontier)))) return;
  const held: Held = { limit: atLimit ? reason : undefined, lacksOutputs: true };
  const writes = [{ shelf: "crawl", key: HELD, value: refused ? JSON.stringify(held) : undefined } as const];
  await frontier.commit({ finished: [], writes, counts: new Map() });
}
