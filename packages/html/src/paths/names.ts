import { createHash } from "node:crypto";
import { unescape as decode } from "node:querystring";

/** With their suffixes, these keep a path under 180 bytes, which leaves room for the folder in Windows' 260. */
const MAX_PART_BYTES = 70;
const MAX_FOLDERS_BYTES = 90;
/** Windows takes these for devices, whatever their extension. */
const DEVICE = /^(?=(?:con|prn|aux|nul|com\p{N}|lpt\p{N})(?:\.|$))/iu;
const PAGE_EXTENSION = /(?<=.)\.(?:[sx]?html?|md|php|aspx?|jsp)$/i;

export const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 8);

/** The same for names that a disk may take for one: they differ only in case, or in how accents are composed. */
export const folded = (path: string): string => path.normalize("NFKD").toLowerCase().toUpperCase();

function safe(part: string): string {
  const text = decode(part)
    .normalize("NFC")
    .replace(/[^\p{L}\p{N}\p{M}._+=,@-]/gu, "_");
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_PART_BYTES));
  // A first dot would hide it, a first dash looks like a flag, and Windows drops a last dot.
  return text
    .slice(0, read)
    .replace(/^[.-]|\.$/g, "_")
    .replace(DEVICE, "_");
}

/** Where a URL's file goes if nothing is in the way: its folders, and its name without the `extension` that it is to get. */
export function placeOf(
  url: string,
  topHost: string | undefined,
  extension: string,
): { folders: string[]; stem: string } {
  const { host, pathname, search, hash } = new URL(url);
  const parts = pathname.split("/");
  const name = parts.pop() || "index";
  const hasIt = name.length > extension.length && name.toLowerCase().endsWith(extension);
  const last = hasIt ? name.slice(0, -extension.length) : name.replace(PAGE_EXTENSION, "");
  let bytes = 0;
  const folders = [host === topHost ? "" : host, ...parts]
    .filter(Boolean)
    // Only files end in .md, so a Markdown file never has to make way for a folder.
    .map((part) => safe(part).replace(/\.(md)$/i, "_$1"))
    .filter((part) => {
      bytes += Buffer.byteLength(part) + 1;
      return bytes <= MAX_FOLDERS_BYTES;
    });
  return { folders, stem: safe(last + search + hash) };
}

/** Of two pages that want one name, the one in lower case and then the shorter gets it, whichever was fetched first. */
export function byPlainness(a: string, b: string): number {
  const hasCapitals = (url: string): number => Number(url !== url.toLowerCase());
  return hasCapitals(a) - hasCapitals(b) || a.length - b.length || (a < b ? -1 : 1);
}
