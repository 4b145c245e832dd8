import type { Frontier, Write } from "../contract/frontier.ts";
import type { Outputs } from "./outputs.ts";

// Items are kept in the crawl's state for two reasons. `withheld` items are for exporters that would show them at once,
// such as stdout's, and wait until the run is judged. A `copy` lets a held run be published later, with no new crawl.

const WITHHELD = "withheld ";
const COPY = "copy ";
let lastStamp = 0;

/** An item that JSON cannot hold is reported and left out. */
function jsonOf(item: unknown, onReject: (error: unknown) => void): string[] {
  try {
    return [JSON.stringify(item) ?? "null"];
  } catch (error) {
    onReject(error);
    return [];
  }
}

/** The write that stores a commit's items. The keys sort by time, within a run and across runs. */
export function storedItems(items: readonly unknown[], isWithheld: boolean, onReject: (error: unknown) => void): Write {
  lastStamp = Math.max(lastStamp + 1, Date.now() * 1000);
  // The exporters report a bad item themselves, unless it is withheld from them.
  const json = items.flatMap((item) => jsonOf(item, isWithheld ? onReject : () => {})).join(",");
  return { shelf: "crawl", key: (isWithheld ? WITHHELD : COPY) + lastStamp, value: `[${json}]` };
}

/** Gives the stored items to the exporters that waited. A kill repeats no more than one commit's. */
export async function releaseWithheld<Item>(frontier: Frontier, outputs: Outputs<Item>): Promise<void> {
  if (frontier.sharedId && !outputs.withholds) return;
  for await (const [key, json] of frontier.scan("crawl", WITHHELD)) {
    await outputs.write(JSON.parse(json), true);
    await frontier.commit({ finished: [], writes: [{ shelf: "crawl", key, value: undefined }], counts: new Map() });
  }
}

/**
 * Writes a held run's stored items to newly opened exporters. Those that show items at once still wait until the run is
 * judged.
 */
export async function writeAgain<Item>(frontier: Frontier, outputs: Outputs<Item>): Promise<void> {
  for await (const [, json] of frontier.scan("crawl", COPY)) await outputs.write(JSON.parse(json));
  for await (const [, json] of frontier.scan("crawl", WITHHELD)) await outputs.write(JSON.parse(json), false);
}
