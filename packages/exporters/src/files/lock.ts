import { randomUUID } from "node:crypto";
import { appendFile, readFile, rm } from "node:fs/promises";
import { codeOf, exportError, ifMissing } from "../errors.ts";

export type Unlock = () => Promise<void>;

/** When this process started. It tells it from a dead one with the same PID, as in a restarted container. */
const STARTED = String(performance.timeOrigin);

function isRunning(pid: number, started: string | undefined): boolean {
  if (pid === process.pid) return started === STARTED;
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    // It belongs to another user.
    return codeOf(error) === "EPERM";
  }
}

/**
 * Keeps two crawls on one machine from writing one output. Each adds a line, `PID STARTED OWNER`, to OUTPUT.lock, and
 * the first whose process runs holds it. A dead holder's line is never deleted, so two successors cannot both win.
 *
 * A crawl with a state folder passes its id as `owner`. Such a crawl cannot run twice at once, so an earlier line with
 * that owner is stale, even if another process has its PID by now.
 */
export async function lock(output: string, owner: string = randomUUID()): Promise<Unlock> {
  const path = `${output}.lock`;
  const mine = `${process.pid} ${STARTED} ${owner}`;
  for (;;) {
    const lines = (await readFile(path, "utf8").catch(ifMissing))?.split("\n") ?? [];
    const holder = lines.find((line) => {
      const [pid, started, itsOwner] = line.split(" ");
      return line === mine || (itsOwner !== owner && isRunning(Number(pid), started));
    });
    if (holder === mine) return () => rm(path, { force: true });
    if (holder) {
      throw exportError(
        "CRAWL_OUTPUT_IN_USE",
        `${output} is being written by another crawl or worker (process ${Number.parseInt(holder, 10)}). Give each its own output, or delete ${path} if that is wrong.`,
      );
    }
    await appendFile(path, `${lines.length > 0 ? "\n" : ""}${mine}\n`);
  }
}
