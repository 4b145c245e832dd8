import { readFile, rm, writeFile } from "node:fs/promises";
import { ifMissing } from "../errors.ts";

/** The content of `FILE.partial.job`, which tells which crawl a spool belongs to. A spool with no note is never discarded. */
export interface Note {
  /** The id of a shared job or of a state folder. */
  owner: string;
  /**
   * - `scratch`: no crawl will resume from the spool.
   * - `resumable`: a crawl with state may resume from it.
   * - `unpublished`: it belongs to a worker of a shared job, and has items that the output lacks.
   * - `published`: it belongs to such a worker, and the output has all its items.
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
