import type { Frontier, Write } from "../contract/frontier.ts";
import type { Outputs } from "./outputs.ts";

// Items wait in the crawl's state for exporters that would show them at once, until the run has been judged.

const PREFIX = "withheld ";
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
export function withheld(items: readonly unknown[], onReject: (error: unknown) => void): Write {
  lastStamp = Math.max(lastStamp + 1, Date.now() * 1000);
  const json = items.flatMap((item) => jsonOf(item, onReject)).join(",");
  return { shelf: "crawl", key: PREFIX + lastStamp, value: `[${json}]` };
}

/** Gives the stored items to the exporters that waited. A kill repeats no more than one commit's. */
export async function releaseWithheld<Item>(frontier: Frontier, outputs: Outputs<Item>): Promise<void> {
  if (frontier.sharedId && !outputs.withholds) return;
  for await (const [key, json] of frontier.scan("crawl", PREFIX)) {
    await outputs.write(JSON.parse(json), true);
    await frontier.commit({ finished: [], writes: [{ shelf: "crawl", key, value: undefined }], counts: new Map() });
  }
}
