import { closeSync, createReadStream, existsSync, openSync, renameSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { archiveError } from "../errors.ts";
import { writeAll } from "../scratch.ts";

const FORMAT = 1;
/** Relative, with no part that starts with a dot, so that an edited manifest cannot lead out of the folder. */
const OWN_PATH = /^(?:[^./\\:][^/\\:]*\/)*[^./\\:][^/\\:]*$/;

/** A page or an asset that was saved. */
export interface Saved {
  url: string;
  /** Of its body as the server sent it. */
  digest: string;
  /** Its Content-Type, which for a page names the charset that it was read in. */
  type: string;
  extension: string;
  /** How its references are found, if it has any. */
  syntax?: "html" | "css";
  isAsset?: boolean;
  /** Its path in the folder, once it has one. */
  file?: string;
}

/** A URL that redirects, or that the crawl takes for another. */
export interface Move {
  url: string;
  to: string;
}

/** What a mirror holds. On disk it is JSON Lines: a header, then a line for each saved URL and each move. */
export interface Manifest {
  /** Lets a state folder tell whether this is the copy that it has been keeping up to date. */
  id?: string;
  /** The host whose files are at the top of the folder. */
  host?: string;
  /** Whether `index.html` is a page of ours that leads to the start page. */
  hasSignpost?: boolean;
  /** Both are by the key that the crawl de-duplicates a URL by. */
  saved: Map<string, Saved>;
  moves: Map<string, Move>;
}

export const manifestOf = (root: string): string => join(root, ".crawl-mirror");

export async function readManifest(root: string, keyOf: (url: string) => string): Promise<Manifest> {
  const path = manifestOf(root);
  const manifest: Manifest = { saved: new Map(), moves: new Map() };
  if (!existsSync(path)) return manifest;
  const refuse = (problem: string): Error =>
    archiveError("CRAWL_BAD_MANIFEST", `${path} ${problem}, or use another folder.`);
  let format: unknown;
  let number = 0;
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
    number++;
    if (!line.trim()) continue;
    try {
      const entry = JSON.parse(line.trim());
      if (format === undefined)
        ({ format = null, id: manifest.id, host: manifest.host, hasSignpost: manifest.hasSignpost } = entry);
      else if (typeof entry.to === "string") manifest.moves.set(keyOf(entry.url), entry);
      else if (OWN_PATH.test(entry.file ?? "") && /^[\da-f]+$/.test(entry.digest))
        manifest.saved.set(keyOf(entry.url), entry);
      else throw new TypeError("not a file of this folder");
    } catch {
      throw refuse(`is damaged at line ${number}. It lists the files that were written there. Restore it`);
    }
    if (format !== FORMAT)
      throw refuse(`has format ${format}, and this version reads format ${FORMAT}. Use a newer Crawl`);
  }
  return manifest;
}

export function writeManifest(root: string, { saved, moves, ...header }: Manifest, draft: string): void {
  const entries = [{ format: FORMAT, ...header }, ...saved.values(), ...moves.values()];
  const fd = openSync(draft, "w");
  try {
    for (let at = 0; at < entries.length; at += 1000)
      writeAll(
        fd,
        Buffer.from(entries.slice(at, at + 1000).reduce((text, entry) => `${text}${JSON.stringify(entry)}\n`, "")),
      );
  } finally {
    closeSync(fd);
  }
  renameSync(draft, manifestOf(root));
}
