import type { Harvest, Page } from "@crawl/core";
import { fileOf, promised } from "./download.ts";
import { idIn } from "./names.ts";
import { jsonOf } from "./waiting.ts";

/** Takes back the downloads that only items which a `transform` hook dropped refer to. */
export function cancelUnwanted(page: Page, { transformed, links, unfollow }: Harvest<unknown>): void {
  const names = promised.get(page);
  if (!transformed || !names) return;
  const [dropped, kept] = [idsIn(transformed.dropped), idsIn(transformed.kept)];
  if (!dropped || !kept) return;
  const isUnwanted = (id = ""): boolean => dropped.has(id) && !kept.has(id);
  for (const name of names) if (isUnwanted(idIn(name))) names.delete(name);
  for (const link of links.toReversed()) {
    const file = fileOf(link);
    // A link that `download` did not queue, such as one that matches a pattern, is wanted for its own sake.
    if (file?.awaited && isUnwanted(file.id)) unfollow?.(link);
  }
}

/** Finds file ids anywhere in the items, since a path may have been put into a longer text. */
function idsIn(items: readonly unknown[]): Set<string> | undefined {
  const json = jsonOf(items);
  return json === undefined ? undefined : new Set(json.match(/(?<=-)[\da-f]{16}/g));
}
