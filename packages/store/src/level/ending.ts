import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tables } from "@crawl/core";
import type { ClassicLevel } from "classic-level";
import { digest } from "../digest.ts";
import type { StoreOptions } from "../store-options.ts";
import { CRAWL, keyIn, UNDO, under } from "./keys.ts";

// Clearing a crawl away takes many steps. A marker is written first, so that the next run can finish them after a kill.

/** This key is present while a published crawl is being cleared away. */
const OVER = "over";
/** This key is present from when a run is refused until it has been undone or accepted. */
export const REFUSED = "refused";
/** This file is present from when a run's changes are published until the process has nothing left to do. */
const PUBLISHED = "published";
const HELD_FOR_MS = 86_400_000;
const BATCH = 1000;

/** The value of `REFUSED`: when the run was held, and a digest of its job. It is empty once undoing has begun. */
interface Refusal {
  at?: number;
  job?: string;
}

async function clear(db: ClassicLevel): Promise<void> {
  await db.batch().put(OVER, "1").del(REFUSED).write({ sync: true });
  await db.clear(under(CRAWL));
  await db.del(OVER, { sync: true });
}

/** Gives each lasting key the value that it had before the crawl. */
async function undo(db: ClassicLevel): Promise<void> {
  await db.put(REFUSED, "{}", { sync: true });
  const prefix = keyIn(UNDO, "");
  let batch = db.batch();
  for await (const [key, value] of db.iterator(under(prefix))) {
    const lasting = keyIn("lasting", key.slice(prefix.length));
    if (value === "") batch.del(lasting);
    else batch.put(lasting, value);
    if (batch.length < BATCH) continue;
    await batch.write({ sync: true });
    batch = db.batch();
  }
  await batch.write({ sync: true });
  await clear(db);
}

/**
 * What a new run finds of the last one.
 *
 * - `published`: it had published its changes, but was killed before it could exit.
 * - `held`: it was held, and this run goes on with it.
 */
type LastRun = "published" | "held" | undefined;

/** Finishes what the last run's ending left to do. */
export async function beginRun(db: ClassicLevel, dir: string, options: Required<StoreOptions>): Promise<LastRun> {
  const isPublished = existsSync(join(dir, PUBLISHED));
  if (isPublished || db.getSync(OVER) !== undefined) await clear(db);
  const refusal = db.getSync(REFUSED);
  if (refusal === undefined) return isPublished ? "published" : undefined;
  const { at = 0, job }: Refusal = JSON.parse(refusal);
  if (options.resumeHeld && job === digest(options.job) && Date.now() - at < HELD_FOR_MS) return "held";
  await undo(db);
  return undefined;
}

/** Keeps, undoes or clears a crawl, by how its run ended. */
export async function endRun(
  db: ClassicLevel,
  dir: string,
  { resumeAfterLimit, job }: Required<StoreOptions>,
  { over, atLimit, refused, reason }: Parameters<Tables["close"]>[0],
): ReturnType<Tables["close"]> {
  if (refused) {
    const refusal: Refusal = { at: Date.now(), job: digest(job) };
    await (reason === "held" ? db.put(REFUSED, JSON.stringify(refusal), { sync: true }) : undo(db));
    return { resumable: false };
  }
  if (!over && !(atLimit && !resumeAfterLimit)) return { resumable: true };
  // After a kill from here on, the user sees a failed run and starts it again. The marker keeps that run from crawling,
  // which would replace the unread feed by an empty one.
  const marker = join(dir, PUBLISHED);
  if (!resumeAfterLimit && reason !== "no-pages") await writeFile(marker, "", { flush: true });
  await clear(db);
  return { resumable: false, last: () => rm(marker, { force: true }) };
}
