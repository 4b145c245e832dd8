import type { SpiderOptions } from "@crawl/spider";
import type { Command } from "commander";
import { usageError } from "../usage-error.ts";
import type { ArchiveFlags } from "./archive.ts";
import { many, pattern, size } from "./values.ts";

export interface FileFlags {
  files?: string;
  download?: RegExp[];
  maxFileBytes?: number;
}

export const fileFlags = (command: Command): Command =>
  command
    .optionsGroup("Files:")
    .option("--files <dir>", "save the files of ::file fields and --download here, with a manifest.jsonl")
    .option("--download <regexp>", "save the linked files whose URLs match, on any host; repeatable", many(pattern))
    .option("--max-file-bytes <size>", "the largest file or asset (default: 1GiB)", size);

export function fileOptions(
  { files, download, maxFileBytes, assets, mirror }: FileFlags & ArchiveFlags,
  own: SpiderOptions<unknown>,
): SpiderOptions<unknown> {
  if (files === undefined && !download && maxFileBytes === undefined) return {};
  const earlier = typeof own.files === "string" ? { dir: own.files } : own.files;
  const dir = files ?? earlier?.dir;
  if (dir === undefined && !download && (assets || mirror || own.assets || own.mirror)) return {};
  if (dir === undefined)
    throw usageError(`${download ? "--download" : "--max-file-bytes"} needs a folder: --files DIR.`);
  return { files: { ...earlier, dir, match: download ?? earlier?.match, maxBytes: maxFileBytes ?? earlier?.maxBytes } };
}
