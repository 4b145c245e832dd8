// `/guide/` and `/guide/index.html` are twins. While they say the same, one keeps the file, and the manifest lists the
// other with no files.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fingerprintOf, folderAddressOf } from "../pages.ts";
import type { Layout } from "./layout.ts";
import type { Manifest } from "./manifest.ts";

interface Twins {
  /** The URLs that need no file of their own. */
  sharing: Set<string>;
  /** The text for each URL that has shared a file which now changes or goes, though this run has no item for it. */
  copies: Map<string, string>;
}

/** `news` has the fingerprint of each page that this run has one item for, and `null` for those with none or several. */
export async function findTwins(
  folder: string,
  { pages }: Manifest,
  layout: Layout,
  news: ReadonlyMap<string, string | null>,
): Promise<Twins> {
  const groups = new Map<string, string[]>();
  for (const url of new Set([...news.keys(), ...pages.keys()])) {
    const address = folderAddressOf(url);
    if (address) groups.set(address, [...(groups.get(address) ?? []), url]);
  }
  async function textOnDisk(url: string): Promise<string | undefined> {
    const [file, another] = pages.get(url) ?? [];
    return file && !another && layout.inspect(url, file) === "ours" ? readFile(join(folder, file), "utf8") : undefined;
  }
  const lacksFile = (url: string): number => Number(!pages.get(url)?.length);
  const twins: Twins = { sharing: new Set(), copies: new Map() };
  for (const [address, urls] of groups) {
    if (urls.length < 2 || !urls.some((url) => news.has(url))) continue;
    const [keeper, ...others] = urls.sort((a, b) => lacksFile(a) - lacksFile(b) || (a < b ? -1 : 1)) as [string];
    const now = (url: string, text: string | undefined) =>
      news.has(url) ? news.get(url) : text && fingerprintOf(text, address);
    const kept = await textOnDisk(keeper);
    for (const url of others as string[]) {
      const wasSharing = pages.get(url)?.length === 0;
      const fingerprint = now(url, wasSharing ? kept : await textOnDisk(url));
      if (fingerprint && fingerprint === now(keeper, kept)) twins.sharing.add(url);
      else if (wasSharing && kept && !news.has(url))
        twins.copies.set(
          url,
          kept.replace(JSON.stringify(keeper), () => JSON.stringify(url)),
        );
    }
  }
  return twins;
}
