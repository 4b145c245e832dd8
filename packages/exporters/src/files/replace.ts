import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, ifMissing } from "../errors.ts";

/** The errors of a rename onto a file that is a mount point, is on another disk, or is open on Windows. */
const CANNOT_RENAME = ["EBUSY", "EXDEV", "EPERM", "EACCES"];
/** On Windows, virus scanners and indexers hold a new file for a moment. */
const WAITS_MS = process.platform === "win32" ? [20, 100, 400, 1000] : [];

/** Calls `write` to make a draft, and renames that over the target. Where a rename cannot work, it copies the draft. */
export async function replace(
  target: string,
  draft: string,
  write: (options: { flags: "wx"; flush: true; mode: number | undefined }) => Promise<void>,
): Promise<void> {
  try {
    await rm(draft, { force: true });
    await write({ flags: "wx", flush: true, mode: (await stat(target).catch(ifMissing))?.mode });
    if (!(await renamed(draft, target)))
      await pipeline(createReadStream(draft), createWriteStream(target, { flush: true }));
  } finally {
    await rm(draft, { force: true });
  }
}

async function renamed(from: string, to: string): Promise<boolean> {
  for (let attempt = 0; ; attempt++) {
    try {
      await rename(from, to);
      return true;
    } catch (error) {
      if (!CANNOT_RENAME.includes(codeOf(error))) throw error;
      if (attempt === WAITS_MS.length) return false;
      await sleep(WAITS_MS[attempt]);
    }
  }
}
