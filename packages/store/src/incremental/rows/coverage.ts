import type { Result } from "@crawl/core";
import { unreadSource, WAIT_FOR_MISSED_MS } from "../gone.ts";
import type { Run } from "../run.ts";
import { UNLISTED, UNREAD, type Unread } from "../statuses.ts";

/** In the lasting storage, before a page's key: since when it has failed without ever having been read. */
const FAILING = "failing ";
/** A page that has never been read is taken for a broken link once it has failed for this long. */
const BROKEN_AFTER_MS = 3 * 86_400_000;
/** On a site where some page fails in every run, a row is gone once it has been missing for this long. */
const MISSING_FOR_MS = 7 * 86_400_000;

/** How much of the site has been read, and so which of the rows that are on no known page are really gone. */
export interface Coverage {
  /** A row that has been missing since this time or before is gone. */
  goneIfMissingSince: number;
  /** Why a row that went missing in this run may be on a page that was not read. */
  gap: string | undefined;
  /** Whether the table has items of pages that this run did not reach, such as those of other start URLs. */
  hasUnreadPages: () => Promise<boolean>;
}

export async function coverageOf(run: Run, { completed }: Result): Promise<Coverage> {
  const { context, pass } = run;
  const page = await failedPage(run, completed);
  const failure = (await context.storage.get<string>(UNLISTED)) ?? (await unreadSource(run)) ?? page;
  let answer: Promise<boolean> | undefined;
  const hasUnreadPages = (): Promise<boolean> => (answer ??= isAnyPageUnread(run));
  if (completed && !failure) return { goneIfMissingSince: pass.runBegan, gap: undefined, hasUnreadPages };
  const passBegan = (await pass.finishedPassBegan()) ?? -1;
  const goneIfMissingSince = failure ? Math.min(passBegan, Date.now() - MISSING_FOR_MS) : passBegan;
  return { goneIfMissingSince, gap: failure ?? "a limit ended the run", hasUnreadPages };
}

async function isAnyPageUnread({ memories, statuses }: Run): Promise<boolean> {
  for await (const [pageKey, { content }] of memories.all())
    if (content && (await statuses.get(pageKey)) !== "seen") return true;
  return false;
}

/** Names a page that could not be read, and that a row may have moved to. */
async function failedPage({ context, memories, statuses }: Run, isComplete: boolean): Promise<string | undefined> {
  const { storage, lasting } = context;
  let gap: string | undefined;
  for await (const [name, { url, mayPass }] of storage.entries<Unread>(UNREAD)) {
    const key = name.slice(UNREAD.length);
    if ((await statuses.get(key)) === "seen") continue;
    const memory = await memories.get(key);
    const failingSince = memory || !mayPass ? undefined : ((await lasting.get<number>(FAILING + key)) ?? Date.now());
    if (failingSince !== undefined) lasting.set(FAILING + key, failingSince);
    const mayHoldRows = memory
      ? (memory.hash !== undefined || memory.links.length > 0) && Date.now() - memory.checkedAt < WAIT_FOR_MISSED_MS
      : failingSince !== undefined && Date.now() - failingSince < BROKEN_AFTER_MS;
    if (mayHoldRows) gap ??= `${url} could not be read`;
  }
  for await (const [name] of isComplete ? lasting.entries(FAILING) : [])
    if (!(await storage.get(UNREAD + name.slice(FAILING.length)))) lasting.delete(name);
  return gap;
}
