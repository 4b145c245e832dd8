import { createWriteStream } from "node:fs";
import { open } from "node:fs/promises";
import { join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { exportError, ifMissing } from "../errors.ts";
import { replace } from "../files/replace.ts";

const FORMAT = 1;
/** Relative, with no part that starts with a dot, so that an edited manifest cannot lead out of the folder. */
const OWN_PATH = /^(?:[^./\\:][^/\\:]*\/)*[^./\\:][^/\\:]*\.md$/;

export const isFolder = (name: string): boolean => name.endsWith("/") || name.endsWith(sep);
export const manifestOf = (folder: string): string => join(folder, ".crawl-pages");

/** The files that were written to a folder. On disk it is JSON Lines: a header, then `{ url, files }` for each page. */
export interface Manifest {
  /** Lets a state folder tell whether this is the folder that it has been keeping up to date. */
  id?: string;
  /** The host whose pages are at the top of the folder, or `""` if each host has a folder. */
  host?: string;
  /** Each page's files, one for each item, as paths with `/`. */
  pages: Map<string, string[]>;
}

export async function readManifest(folder: string): Promise<Manifest> {
  const path = manifestOf(folder);
  const manifest: Manifest = { pages: new Map() };
  const file = await open(path).catch(ifMissing);
  let number = 0;
  let format: unknown;
  try {
    for await (const line of file?.readLines() ?? []) {
      number++;
      if (!line.trim()) continue;
      const entry = JSON.parse(line.trim());
      if (format === undefined) ({ format = null, id: manifest.id, host: manifest.host } = entry);
      else if (typeof entry.url === "string" && entry.files.every((each: string) => OWN_PATH.test(each)))
        manifest.pages.set(entry.url, entry.files);
      else throw new TypeError("not a page of this folder");
      if (format !== FORMAT) break;
    }
  } catch (error) {
    if (Object(error).syscall) throw error;
    const advice = "It lists the files that were written there. Restore it, or use another folder.";
    throw exportError("CRAWL_BAD_MANIFEST", `Line ${number} of ${path} is damaged. ${advice}`, error);
  } finally {
    await file?.close();
  }
  if (format === undefined || format === FORMAT) return manifest;
  throw exportError(
    "CRAWL_BAD_MANIFEST",
    `${path} has format ${format}, and this version reads format ${FORMAT}. Use a newer Crawl, or another folder.`,
  );
}

export function writeManifest(folder: string, { id, host, pages }: Manifest, draft: string): Promise<void> {
  function* lines(): Generator<string> {
    yield `${JSON.stringify({ format: FORMAT, id, host })}\n`;
    for (const url of [...pages.keys()].sort()) yield `${JSON.stringify({ url, files: pages.get(url) })}\n`;
  }
  return replace(manifestOf(folder), draft, (options) => pipeline(lines(), createWriteStream(draft, options)));
}
