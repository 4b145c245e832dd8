import type { Context } from "@crawl/core";
import { GAP, MET, type Meeting, MOVED, SOURCE } from "./meetings.ts";
import { type Memory, PAGE } from "./memory.ts";

/** A page or a sitemap that has been missed for longer than this no longer vouches for those behind it. */
export const PATIENCE_MS = 30 * 86_400_000;
const MAX_HOPS = 20;

/** A remembered page that this crawl has not seen. */
interface Unseen {
  /** Its key in the lasting storage. */
  key: string;
  memory: Memory;
  meeting: Meeting | undefined;
  movedTo?: string;
}

export type GonePage = Omit<Unseen, "meeting">;

/** Gives the pages that are gone. Returns a warning if some were not found, but may still be there. */
export async function* gonePages(context: Context, seeds: string): AsyncGenerator<GonePage, string | undefined> {
  const { stats } = context;
  // A site that gave no page at all is down or has locked us out, even if it answers 404.
  if (stats.pages + stats.satisfied === 0) return undefined;
  const gap = await gapOf(context);
  let spared = 0;
  for await (const { meeting, ...page } of unseen(context)) {
    if (meeting === "missed" || (!meeting && page.memory.seeds !== seeds)) continue;
    if (!meeting && gap) spared++;
    else yield page;
  }
  return spared > 0 ? `Pages that were not found again (${spared}) are not reported gone, since ${gap}.` : undefined;
}

async function* unseen(context: Context): AsyncGenerator<Unseen> {
  const { storage, lasting, keyOf } = context;
  for await (const [key, memory] of lasting.entries<Memory>(PAGE)) {
    const meeting = await storage.get<Meeting>(MET + key.slice(PAGE.length));
    if (meeting === "seen") continue;
    const movedTo = await targetOf(context, key.slice(PAGE.length));
    // What was never queued is known only by its URL, without the session or the body that its key has.
    const isLeftOut = !meeting && (await storage.get<Meeting>(MET + keyOf({ url: memory.url }))) === "missed";
    yield { key, memory, movedTo, meeting: movedTo ? "gone" : isLeftOut ? "missed" : meeting };
  }
}

/** Where a page's permanent redirects end, if it has any. A loop ends nowhere, and is a failure like any other. */
async function targetOf({ storage, keyOf }: Context, pageKey: string): Promise<string | undefined> {
  let url = await storage.get<string>(MOVED + pageKey);
  for (let hops = 0; url !== undefined && hops < MAX_HOPS; hops++) {
    const key = keyOf({ url });
    const next =
      (await storage.get<Meeting>(MET + key)) === "seen" ? undefined : await storage.get<string>(MOVED + key);
    if (next === undefined) return url;
    url = next;
  }
  return undefined;
}

/** Why a page that was not met may still be there, if it may. */
async function gapOf(context: Context): Promise<string | undefined> {
  let gap = await context.storage.get<string>(GAP);
  for await (const { memory, meeting } of unseen(context)) {
    const leadsOn = memory.links.some(({ resource }) => !resource);
    if (meeting === "missed" && leadsOn && Date.now() - memory.checkedAt < PATIENCE_MS)
      gap ??= `${memory.url} was not fetched`;
  }
  const source = await unreadSource(context);
  return gap ?? source;
}

/** Names a sitemap that earlier runs read and this one could not. It forgets those that have long been unread. */
export async function unreadSource({ storage, lasting, keyOf }: Context): Promise<string | undefined> {
  let gap: string | undefined;
  for await (const [key, readAt] of lasting.entries<number>(SOURCE)) {
    const url = key.slice(SOURCE.length);
    if (Date.now() - readAt >= PATIENCE_MS) lasting.delete(key);
    else if ((await storage.get<Meeting>(MET + keyOf({ url }))) === "missed") gap ??= `${url} was not read as before`;
  }
  return gap;
}
