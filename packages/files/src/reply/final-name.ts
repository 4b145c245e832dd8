import { lastSegment, split } from "../names.ts";
import type { Clues } from "./clues.ts";

type Name = ReturnType<typeof split>;

/** Servers give these to files of any kind. */
const VAGUE_TYPE = /^(?:text\/(?:plain|html)|\w+\/(?:x-)?(?:octet-stream|download|force-download|unknown))$/;
/** At the end of a URL, these name the page that hands out a file, or a domain, as in `/logo/example.com`. */
const MISLEADING = /^(?:[sx]?html?|com|org|net)$/;
/** Many formats are one of these inside, such as a `.whl` or a `.geojson`. Windows declares CSV files as `xls`. */
const CONTAINER = /^(?:zip|gz|tar|tar\.gz|xml|json|cfb|xls)$/;

/** The path to save a file under: the `name` that the user gave it, or else one that ends in its id. */
export function finalName(clues: Clues, id: string, name?: string): string {
  const { stem, extension } = choose(clues);
  if (name === undefined) return `${stem}-${id}.${extension ?? "bin"}`;
  return split(name).extension || !extension ? name : `${name}.${extension}`;
}

/** Content-Disposition comes first. Then the URL's extension if nothing speaks against it, the type, and the bytes. */
function choose(clues: Clues): Name {
  const { offeredName, type = "", typeExtension, sniffedExtension, typeOf } = clues;
  const offered = split(offeredName);
  if (typeOf(offered.extension)) return offered;
  const [own, redirected] = [split(lastSegment(clues.url)), split(lastSegment(clues.finalUrl))];
  const names = offeredName ? [offered, own, redirected] : [own, redirected];
  const stem = offeredName ? offered.stem : own.stem;
  const declared = VAGUE_TYPE.test(type) ? undefined : typeExtension;

  const credible = names.find(({ extension }) => isCredible(extension, declared, clues));
  if (credible) return offeredName ? { ...credible, stem } : credible;
  const found = declared ?? sniffedExtension;
  const unknown = names.find(({ extension }) => extension && !typeOf(extension) && !MISLEADING.test(extension));
  if (unknown && (!found || CONTAINER.test(found))) return unknown;
  const page = names.find(({ extension = "" }) => extension.includes("htm"));
  const vague = typeExtension === "bin" ? undefined : typeExtension;
  return { stem, extension: found ?? (type === "text/html" ? page?.extension : undefined) ?? vague ?? page?.extension };
}

/** Whether an extension is well known, and neither the type nor the bytes show the file to be something else. */
function isCredible(extension: string | undefined, declared: string | undefined, clues: Clues): boolean {
  const { sniffedExtension, typeOf, hasSignature } = clues;
  const type = typeOf(extension);
  if (!extension || !type || MISLEADING.test(extension)) return false;
  if (type === typeOf(declared) || type === typeOf(sniffedExtension)) return true;
  // The bytes speak only against a format that they could have shown: an Illustrator file starts as a PDF does.
  const other = declared ?? (hasSignature(extension) ? sniffedExtension : undefined);
  return !other || CONTAINER.test(other) || !(hasSignature(other) || hasSignature(extension));
}
