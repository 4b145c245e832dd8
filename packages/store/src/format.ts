import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

/**
 * Raise it, and migrate, whenever what is stored changes shape: here, in core's tables, or in a plugin's keys.
 *
 * - 2 has a cookie jar for each domain, and queues resources. Older jars are split as they are read.
 * - 3 can undo a run, and remembers each page's items. An older page is fetched in full once, if they are needed.
 */
const FORMAT = 3;
const OLDER: readonly unknown[] = [1, 2];
const STAMP = "crawl-state.json";

export const stateError = (code: string, message: string, cause?: unknown): Error =>
  Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code });

/** Writes the format into the folder. From then on, a version that would misread the folder refuses it. */
export async function stamp(dir: string): Promise<void> {
  // Two crawls, even in one process, may create a folder at once. Only one of them then gets its lock.
  const draft = join(dir, `${STAMP}.${randomUUID()}`);
  await writeFile(draft, `${JSON.stringify({ format: FORMAT })}\n`, { flush: true });
  await rename(draft, join(dir, STAMP));
}

/** Stamps a new state folder, or checks the stamp of an old one. Tells whether it must be stamped before it is written. */
export async function checkFormat(dir: string): Promise<{ isOlder: boolean }> {
  let format: unknown = FORMAT;
  try {
    await mkdir(dir, { recursive: true });
    const text = await readFile(join(dir, STAMP), "utf8").catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? stamp(dir) : Promise.reject(error),
    );
    if (text !== undefined) ({ format } = JSON.parse(text));
  } catch (error) {
    throw stateError("CRAWL_BAD_STATE", `Cannot use ${dir} as a state folder: ${(error as Error).message}`, error);
  }
  if (format === FORMAT || OLDER.includes(format)) return { isOlder: format !== FORMAT };
  const message = `The state in ${dir} has format ${format}, and this version reads up to format ${FORMAT}. Use a newer Crawl, or another folder.`;
  throw stateError("CRAWL_STATE_FORMAT", message);
}
