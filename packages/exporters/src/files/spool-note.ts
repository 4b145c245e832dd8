import { readFile, rm, writeFile } from "node:fs/promises";
import { ifMissing } from "../errors.ts";

/** `FILE.partial.job` says whose a spool is. A spool with no note is never discarded. */
export interface Note {
  /** The id of a shared job or of a state folder. */
  owner: string;
  /**
   * - `scratch`: nothing will resume from it.
   * - `resumable`: a crawl with state may.
   * - `unpublished`, `published`: it is a worker's, whose file lacks some of the items, or has them all.
   */
  state: "scratch" | "resumable" | "unpublished" | "published";
}

export async function readNote(spool: string): Promise<Note | undefined> {
  const [owner, state] = (await readFile(`${spool}.job`, "utf8").catch(ifMissing))?.split(" ") ?? [];
  return owner && state ? { owner, state: state as Note["state"] } : undefined;
}

export const writeNote = (spool: string, { owner, state }: Note): Promise<void> =>
  writeFile(`${spool}.job`, `${owner} ${state}`, { flush: state !== "scratch" });

export const removeNote = (spool: string): Promise<void> => rm(`${spool}.job`, { force: true });
