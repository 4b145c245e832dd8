import { readdir, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { exportError, ifMissing } from "../errors.ts";
import type { Position } from "./spool.ts";
import { readNote } from "./spool-note.ts";

/** The crawl that writes an output. */
export interface Writer {
  /** The id of its shared job, or else of its state. */
  owner: string;
  /** Whether it is a worker of a shared job. */
  isWorker: boolean;
  /** Present if it is being resumed. */
  position: Position | undefined;
  warn: (message: string) => void;
}

export const spoolPath = (target: string, slot: number): string => `${target}${slot > 1 ? `.${slot}` : ""}.partial`;

/** Finds a crawl's own spool, or a place for one: FILE.partial, or FILE.2.partial if another crawl needs that, and so on. */
export async function findSlot(
  target: string,
  { owner, isWorker, position, warn }: Writer,
): Promise<{ slot: number; at: Position | "start" | "end" }> {
  if (position && position.bytes > 0) return { slot: position.slot ?? 1, at: position };
  const taken = new Set<number>();
  const slots = await slotsOf(target);
  const notes = await Promise.all(slots.map((slot) => readNote(spoolPath(target, slot))));
  const own = slots.find((_, index) => notes[index]?.owner === owner);
  if (own) return { slot: own, at: isWorker ? "end" : "start" };
  for (const [index, slot] of slots.entries()) {
    const [path, state] = [spoolPath(target, slot), notes[index]?.state];
    if (isWorker && state === "unpublished") {
      const advice = `Run that job again to publish them, or delete ${path}.job to discard them.`;
      throw exportError(
        "CRAWL_BAD_PARTIAL",
        `${path} may hold items of another job, whose worker was killed. ${advice}`,
      );
    }
    const isDisposable = state === "scratch" || (isWorker && state === "published");
    if (isDisposable || !(await stat(path).catch(ifMissing))?.size) continue;
    warn(`${path} holds the items of an unfinished crawl, and is left alone. Delete it if they are not wanted.`);
    taken.add(slot);
  }
  let slot = 1;
  while (taken.has(slot)) slot++;
  return { slot, at: "start" };
}

async function slotsOf(target: string): Promise<number[]> {
  const name = basename(target);
  const numbered = (await readdir(dirname(target)))
    .filter((entry) => entry.startsWith(name))
    .flatMap((entry) => /^\.(\d+)\.partial$/.exec(entry.slice(name.length))?.[1] ?? []);
  return [1, ...numbered.map(Number)];
}
