import type { Frontier } from "../contract/frontier.ts";
import type { Result } from "../contract/result.ts";

// A frontier may keep a run that a `judge` hook refused. The next run on it fetches nothing, and is judged again.

export const HELD = "held";

/** How the refused run's crawl had ended. */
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

/** Notes that a run was refused, or that one which had been is published now. */
export async function noteVerdict(frontier: Frontier, { atLimit, reason }: Result, refused: boolean): Promise<void> {
  if (!frontier.durable || frontier.sharedId || !(refused || (await readHeld(frontier)))) return;
  const held: Held = { limit: atLimit ? reason : undefined, lacksOutputs: true };
  const writes = [{ shelf: "crawl", key: HELD, value: refused ? JSON.stringify(held) : undefined } as const];
  await frontier.commit({ finished: [], writes, counts: new Map() });
}
