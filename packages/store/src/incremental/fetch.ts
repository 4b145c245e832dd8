import type { Fetched, Next, Request, Skip } from "@crawl/core";
import { isUnchangedByLastmod, lastmodOf } from "./lastmod.ts";
import type { Memory } from "./memory.ts";
import type { Run } from "./run.ts";

const UNCHANGED = { skip: "unchanged", satisfied: true };
export const POSTPONED = "postponed";

/** Decides how much to ask the server about a page: nothing, whether it has changed, or all of it. */
export async function fetchIfChanged(run: Run, request: Request, next: Next): Promise<Fetched> {
  const fetched = await ask(run, request, next);
  if ("status" in fetched) run.statuses.onResponse(request, fetched);
  return fetched;
}

async function ask(run: Run, request: Request, next: Next): Promise<Fetched> {
  const { memories, statuses, pass, recipe, maxAgeMs, needsItems } = run;
  if (request.outdated) return next(request);
  const earlier = await pass.replay(request);
  if (earlier && "status" in earlier) return earlier;
  if (earlier) {
    statuses.onFail(request, earlier);
    pass.postpone(request);
    return { skip: POSTPONED };
  }
  const memory = await memories.recall(request);
  // A page may only be skipped if its memory has all that this run needs, and all its items were given.
  const isUsable = memory?.recipe === recipe && (memory.id !== undefined || !needsItems) && memory.given === undefined;
  if (!isUsable || memories.isLost(memory)) return next(request);
  const mayTrust = (request.method ?? "GET") === "GET" && Date.now() - (memory.doubtedAt ?? -Infinity) >= maxAgeMs;
  if (mayTrust && isUnchangedByLastmod(request, memory, maxAgeMs)) return skipPage(run, request, memory, UNCHANGED);
  if (pass.hasChecked(memory)) {
    pass.postpone(request, memory.checkedAt);
    return skipPage(run, request, memory, { skip: POSTPONED, satisfied: true });
  }
  if (!mayTrust) return next(request);
  const headers = Object.assign({}, request.headers);
  if (memory.etag) headers["if-none-match"] = memory.etag;
  if (memory.lastModified) headers["if-modified-since"] = memory.lastModified;
  const response = await next(Object.assign({}, request, { headers }));
  if (!("status" in response) || response.status !== 304) return response;
  response.stream?.cancel();
  const update = { lastmod: lastmodOf(request), checkedAt: Date.now(), previous: undefined };
  return skipPage(run, request, memory, UNCHANGED, update);
}

/** Skips a page, but follows its links from memory, so that the pages behind it are still reached. */
async function skipPage(
  run: Run,
  request: Request,
  memory: Memory,
  skip: Skip,
  update?: Partial<Memory>,
): Promise<Skip> {
  const { context, memories, statuses, pass, seeds } = run;
  await context.add(memory.links, request);
  if (update || memory.seeds !== seeds) memories.keep(request, { ...memory, ...update, seeds });
  statuses.set(request, memory.emptied ? "gone" : "seen", request);
  pass.noteRedirects(request);
  return skip;
}
