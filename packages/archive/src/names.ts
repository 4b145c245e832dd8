import { existsSync } from "node:fs";

export const WARC_EXTENSION = /\.warc(?:\.gz)?$/i;

export const withSuffix = (path: string, suffix: string): string => path.replace(WARC_EXTENSION, `-${suffix}$&`);

/** A long archive goes on in further files: `site.warc.gz`, then `site-00001.warc.gz`. */
export const partOf = (path: string, part: number): string =>
  part === 0 ? path : withSuffix(path, String(part).padStart(5, "0"));

/** A file's name, and those of the files on the disk that continue it. */
export function partsOf(path: string): string[] {
  const parts = [path];
  while (WARC_EXTENSION.test(path) && existsSync(partOf(path, parts.length))) parts.push(partOf(path, parts.length));
  return parts;
}
