import type { Result } from "@crawl/core";
import { PATIENCE_MS, unreadSource } from "../gone.ts";
import { MET, type Meeting, UNLISTED, UNREAD, type Unread } from "../meetings.ts";
import { type Memory, PAGE } from "../memory.ts";
import type { Run } from "../watcher.ts";

/** In the lasting storage, before a page's key: since when it has failed without ever having been read. */
const FAILING = "failing ";
/** A page that has never been read is taken for a broken link once it has failed for so long. */
const BROKEN_AFTER_MS = 3 * 86_400_000;
/** On a site where some page fails in every run, a row is gone once it has been missing for so long. */
const MISSING_FOR_MS = 7 * 86_400_000;

/** How much of the site has been read, and so which of the rows that are on no known page are really gone. */
export interface Coverage {
  /** A row that has been missing since this time or before is gone. */
  goneIfMissingSince: number;
  /** Why a row that went missing in this run may be on a page that was not read. */
  doubt: string | undefined;
}

export async function coverageOf(run: Run, { completed }: Result): Promise<Coverage> {
  const { context, round } = run;
  const page = await unreadPage(run, completed);
  const gap = (await context.storage.get<string>(UNLISTED)) ?? (await unreadSource(context)) ?? page;
  if (completed && !gap) return { goneIfMissingSince: round.runBegan, doubt: undefined };
  const endedFrom = await round.endedFrom();
  const doubt = gap ?? "a limit ended the run";
  if (endedFrom === undefined) return { goneIfMissingSince: -1, doubt };
  return { goneIfMissingSince: gap ? Math.min(endedFrom, Date.now() - MISSING_FOR_MS) : endedFrom, doubt };
}

/** Names a page that could not be read, and that a row may have moved to. */
async function unreadPage({ context: { storage, lasting } }: Run, isComplete: boolean): Promise<string | undefined> {
  let gap: string | undefined;
  for await (const [name, { url, mayPass }] of storage.entries<Unread>(UNREAD)) {
    const key = name.slice(UNREAD.length);
    if ((await storage.get<Meeting>(MET + key)) === "seen") continue;
    const memory = await lasting.get<Memory>(PAGE + key);
    const failingSince = memory || !mayPass ? undefined : ((await lasting.get<number>(FAILING + key)) ?? Date.now());
    if (failingSince !== undefined) lasting.set(FAILING + key, failingSince);
    const mayHoldRows = memory
      ? (memory.hash !== undefined || memory.links.length > 0) && Date.now() - memory.checkedAt < PATIENCE_MS
      : failingSince !== undefined && Date.now() - failingSince < BROKEN_AFTER_MS;
    if (mayHoldRows) gap ??= `${url} could not be read`;
  }
  for await (const [name] of isComplete ? lasting.entries(FAILING) : [])
    if (!(await storage.get(UNREAD + name.slice(FAILING.length)))) lasting.delete(name);
  return gap;
}
