import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Format } from "../formats/source.ts";
import type { Build } from "./output.ts";
import { replace } from "./replace.ts";

/** Builds one file in a format, gzipped if its name says so. */
export function buildFile(name: string, format: Format, warn: (message: string) => void): Build {
  return async (items, { target, draft }) => {
    await replace(target, draft, (options) => {
      const content = format(items, { scratch: `${draft}.tmp`, warn: (message) => warn(`${name}: ${message}`) });
      const file = createWriteStream(draft, options);
      return /\.gz$/i.test(name) ? pipeline(content, createGzip(), file) : pipeline(content, file);
    });
    for (const suffix of format.companions ?? []) await rm(target + suffix, { force: true });
  };
}
