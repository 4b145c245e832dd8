import type { Context, Fetched, Next, Request, Skip } from "@crawl/core";
import { isVouchedFor, lastmodOf } from "./lastmod.ts";
import type { Meetings } from "./meetings.ts";
import type { Memories, Memory } from "./memory.ts";
import type { Settings } from "./options.ts";
import type { Round } from "./round.ts";

const UNCHANGED = { skip: "unchanged", satisfied: true };
export const POSTPONED = "postponed";

/** What the parts of one incremental run share. */
export interface Run extends Settings {
  context: Context;
  memories: Memories;
  meetings: Meetings;
  round: Round;
  seeds: string;
}

/** Decides how much to ask the server about a page: nothing, whether it has changed, or all of it. */
export async function fetchIfChanged(run: Run, request: Request, next: Next): Promise<Fetched> {
  const fetched = await ask(run, request, next);
  if ("status" in fetched) run.meetings.response(request, fetched);
  return fetched;
}

async function ask(run: Run, request: Request, next: Next): Promise<Fetched> {
  const { memories, meetings, round, recipe, maxAgeMs, needsItems } = run;
  if (request.outdated) return next(request);
  const earlier = await round.replay(request);
  if (earlier && "status" in earlier) return earlier;
  if (earlier) {
    meetings.fail(request, earlier);
    round.postpone(request);
    return { skip: POSTPONED };
  }
  const memory = await memories.recall(request);
  const isWhole = memory?.recipe === recipe && (memory.id !== undefined || !needsItems) && memory.given === undefined;
  if (!isWhole || memories.isLost(memory)) return next(request);
  const mayTrust = (request.method ?? "GET") === "GET" && Date.now() - (memory.doubtedAt ?? -Infinity) >= maxAgeMs;
  if (mayTrust && isVouchedFor(request, memory, maxAgeMs)) return passBy(run, request, memory, UNCHANGED);
  if (round.hasChecked(memory)) {
    round.postpone(request, memory.checkedAt);
    return passBy(run, request, memory, { skip: POSTPONED, satisfied: true });
  }
  if (!mayTrust) return next(request);
  const headers = Object.assign({}, request.headers);
  if (memory.etag) headers["if-none-match"] = memory.etag;
  if (memory.lastModified) headers["if-modified-since"] = memory.lastModified;
  const response = await next(Object.assign({}, request, { headers }));
  if (!("status" in response) || response.status !== 304) return response;
  response.stream?.cancel();
  const update = { lastmod: lastmodOf(request), checkedAt: Date.now(), previous: undefined };
  return passBy(run, request, memory, UNCHANGED, update);
}

/** Follows a page's links from memory, so that the pages behind it are still reached. */
async function passBy(run: Run, request: Request, memory: Memory, skip: Skip, update?: Partial<Memory>): Promise<Skip> {
  const { context, memories, meetings, round, seeds } = run;
  await context.add(memory.links, request);
  if (update || memory.seeds !== seeds) memories.keep(request, { ...memory, ...update, seeds });
  meetings.meet(request, memory.emptied ? "gone" : "seen", request);
  round.noteRedirects(request);
  return skip;
}
