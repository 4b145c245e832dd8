import type { Context } from "@crawl/core";
import { GAP, MET, type Meeting, SOURCE } from "./meetings.ts";
import { type Memory, PAGE } from "./memory.ts";

const BATCH = 1000;
/** A page or a sitemap that has been missed for longer than this no longer vouches for those behind it. */
const PATIENCE_MS = 30 * 86_400_000;

/**
 * Finds and forgets the pages that are gone. Each batch of their URLs is committed before the next is asked for.
 * Returns what to say of those that were spared.
 */
export async function* goneBatches(context: Context, seeds: string): AsyncGenerator<string[], string | undefined> {
  const { lasting, stats, capacity } = context;
  if (stats.pages + stats.satisfied === 0) return undefined;
  const gap = await gapOf(context);
  let urls: string[] = [];
  let spared = 0;
  for await (const [key, memory, meeting] of unseen(context)) {
    if (meeting === "missed" || (!meeting && memory.seeds !== seeds)) continue;
    if (!meeting && gap) {
      spared++;
      continue;
    }
    // One that the limit on items has no room for ends the run, and is left for the next.
    const fits = memory.hash === undefined || stats.items + urls.length < capacity.items;
    if (fits) lasting.delete(key);
    if (memory.hash !== undefined && (urls.push(memory.url) === BATCH || !fits)) {
      yield urls;
      urls = [];
    }
  }
  if (urls.length > 0) yield urls;
  return spared > 0 ? `Pages that were not found again (${spared}) are not reported gone, since ${gap}.` : undefined;
}

async function* unseen({ storage, lasting, keyOf }: Context): AsyncGenerator<[string, Memory, Meeting | undefined]> {
  for await (const [key, memory] of lasting.entries<Memory>(PAGE)) {
    const meeting = await storage.get<Meeting>(MET + key.slice(PAGE.length));
    if (meeting === "seen") continue;
    // What was never queued is known only by its URL, without the session or the body that its key has.
    const isLeftOut = !meeting && (await storage.get<Meeting>(MET + keyOf({ url: memory.url }))) === "missed";
    yield [key, memory, isLeftOut ? "missed" : meeting];
  }
}

/** Why a page that was not met may still be there, if it may. */
async function gapOf(context: Context): Promise<string | undefined> {
  const { storage, lasting, keyOf } = context;
  let gap = await storage.get<string>(GAP);
  for await (const [, { url, links, checkedAt }, meeting] of unseen(context)) {
    const leadsOn = links.some(({ resource }) => !resource);
    if (meeting === "missed" && leadsOn && Date.now() - checkedAt < PATIENCE_MS) gap ??= `${url} was not fetched`;
  }
  for await (const [key, readAt] of lasting.entries<number>(SOURCE)) {
    const url = key.slice(SOURCE.length);
    if (Date.now() - readAt >= PATIENCE_MS) lasting.delete(key);
    else if ((await storage.get<Meeting>(MET + keyOf({ url }))) === "missed") gap ??= `${url} was not read as before`;
  }
  return gap;
}
