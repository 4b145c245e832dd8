import type { SpiderOptions } from "@crawl/spider";
import type { Command } from "commander";
import { usageError } from "../usage-error.ts";

export interface ArchiveFlags {
  warc?: string;
  assets?: boolean;
  mirror?: string;
  replay?: string[];
  offline?: boolean;
}

export const replayFlags = (command: Command): Command =>
  command
    .optionsGroup("Archives:")
    .option(
      "--replay <file...>",
      "answer from these WARC files, never from the network; with no address, read every page",
    )
    .option("--offline", "the same, from --cache");

export const archiveFlags = (command: Command): Command =>
  replayFlags(command)
    .option("--warc <file.warc.gz>", "keep every request and response in a WARC file, without cookies or credentials")
    .option("--assets", "also fetch pages' images, styles, scripts and fonts, from any host")
    .option("--mirror <dir>", "write a copy that opens offline; implies --assets");

const isAddress = (text: string): boolean => /^https?:\/\//i.test(text);

/** `--replay` takes every word up to the next flag, and so also an address that follows its files. */
export const addressesAfterReplay = (flags: ArchiveFlags): string[] => {
  const addresses = flags.replay?.filter(isAddress) ?? [];
  flags.replay &&= flags.replay.filter((text) => !isAddress(text));
  return addresses;
};

export function archiveOptions(
  { warc, assets, mirror, replay, offline, maxFileBytes }: ArchiveFlags & { maxFileBytes?: number },
  own: SpiderOptions<unknown> = {},
): SpiderOptions<unknown> {
  if (replay?.some(isAddress))
    throw usageError("--replay takes files on this machine. Put a site's address before it.");
  const wantsAssets = assets || mirror !== undefined || own.assets || own.mirror !== undefined;
  const limited = wantsAssets && maxFileBytes !== undefined ? { maxBytes: maxFileBytes } : undefined;
  return { warc, mirror, replay, offline, assets: limited ?? (own.assets ? undefined : assets) };
}
