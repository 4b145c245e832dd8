import { hasPageLinks, type Memory } from "./memory.ts";
import type { Run } from "./run.ts";
import { GAP, MOVED, type PageStatus, SOURCE } from "./statuses.ts";

/** While a page or a sitemap is missed, the pages that it led to are not reported gone. That ends after this long. */
export const WAIT_FOR_MISSED_MS = 30 * 86_400_000;
const MAX_HOPS = 20;

export interface GonePage {
  pageKey: string;
  memory: Memory;
  movedTo?: string;
}

/** Gives the pages that are gone. Returns a warning if some were not found, but may still be there. */
export async function* gonePages(run: Run): AsyncGenerator<GonePage, string | undefined> {
  const { stats } = run.context;
  // A site that gave no page at all is down or has locked us out, even if it answers 404.
  if (stats.pages + stats.satisfied === 0) return undefined;
  const gap = await gapOf(run);
  let kept = 0;
  for await (const { status, ...page } of unseenPages(run)) {
    if (status === "missed" || (!status && page.memory.seeds !== run.seeds)) continue;
    if (!status && gap) kept++;
    else yield page;
  }
  return kept > 0 ? `Pages that were not found again (${kept}) are not reported gone, since ${gap}.` : undefined;
}

/** The remembered pages that this crawl has not seen. */
async function* unseenPages(run: Run): AsyncGenerator<GonePage & { status: PageStatus | undefined }> {
  const { context, memories, statuses } = run;
  for await (const [pageKey, memory] of memories.all()) {
    const status = await statuses.get(pageKey);
    if (status === "seen") continue;
    const movedTo = await finalTarget(run, pageKey);
    // A link that was skipped before it was queued is known only by its URL, without the session or body in its key.
    const wasSkipped = !status && (await statuses.get(context.keyOf({ url: memory.url }))) === "missed";
    yield { pageKey, memory, movedTo, status: movedTo ? "gone" : wasSkipped ? "missed" : status };
  }
}

/** Where a page's permanent redirects end, if it has any. A loop ends nowhere, and is a failure like any other. */
async function finalTarget(
  { context: { storage, keyOf }, statuses }: Run,
  pageKey: string,
): Promise<string | undefined> {
  let url = await storage.get<string>(MOVED + pageKey);
  for (let hops = 0; url !== undefined && hops < MAX_HOPS; hops++) {
    const key = keyOf({ url });
    const next = (await statuses.get(key)) === "seen" ? undefined : await storage.get<string>(MOVED + key);
    if (next === undefined) return url;
    url = next;
  }
  return undefined;
}

/** Why a page that nothing led to may still exist. It is `undefined` if the crawl saw the whole site. */
async function gapOf(run: Run): Promise<string | undefined> {
  let gap = await run.context.storage.get<string>(GAP);
  for await (const { memory, status } of unseenPages(run))
    if (status === "missed" && hasPageLinks(memory) && Date.now() - memory.checkedAt < WAIT_FOR_MISSED_MS)
      gap ??= `${memory.url} was not fetched`;
  const source = await unreadSource(run);
  return gap ?? source;
}

/** Names a sitemap that earlier runs read and this one could not. It forgets those that have long been unread. */
export async function unreadSource({ context: { lasting, keyOf }, statuses }: Run): Promise<string | undefined> {
  let gap: string | undefined;
  for await (const [key, readAt] of lasting.entries<number>(SOURCE)) {
    const url = key.slice(SOURCE.length);
    if (Date.now() - readAt >= WAIT_FOR_MISSED_MS) lasting.delete(key);
    else if ((await statuses.get(keyOf({ url }))) === "missed") gap ??= `${url} was not read as before`;
  }
  return gap;
}
