import { STATUS_CODES } from "node:http";
import type { Failure, Fetched, Page, Requeue, Response, Skip } from "../contract/page.ts";
import type { Request } from "../contract/request.ts";
import { isRetryRequest, messageOf } from "../errors.ts";
import { countsAsFailure, isHandledOnce } from "../roles.ts";
import { keyOf, withoutFragment } from "../url.ts";
import { admit } from "./admission.ts";
import type { Refined } from "./delivery.ts";
import { handle, handleFailure } from "./handling.ts";
import type { Parts } from "./parts.ts";
import { resolve } from "./requests.ts";

export type Finished<Item> = Refined<Item> & ({ page: Page } | { failure: Failure });

/** What became of a request. If a redirect's target was skipped, the skip has that `url`. */
export type Outcome<Item> = Finished<Item> | Requeue | (Skip & { url?: string });

/** Carries a fetch through to its outcome. Only errors of the frontier escape. */
export async function outcomeOf<Item>(parts: Parts<Item>, request: Request, fetched: Fetched): Promise<Outcome<Item>> {
  if ("skip" in fetched) return fetched;
  try {
    if ("requeue" in fetched) return await requeued(parts, request, fetched);
    if (!isHandled(request, fetched)) {
      const reason = `HTTP ${fetched.status} ${STATUS_CODES[fetched.status] ?? ""}`.trimEnd();
      return await failed(parts, { request, reason, response: fetched });
    }
    if (request.redirects && !(await claimsFinalPage(parts, request))) return { skip: "duplicate" };
    return (await handle(parts, request, fetched)) ?? (await redone(parts, request));
  } catch (error) {
    const isOfFetch = parts.network.streamErrors.has(Object(error)) || isRetryRequest(error);
    const answer = isOfFetch ? await recovered(parts, request, error) : { error };
    return "error" in answer ? failedBy(parts, request, answer.error) : outcomeOf(parts, request, answer);
  } finally {
    if ("status" in fetched) fetched.stream?.cancel();
  }
}

/** Fetches and handles a request again, after a `redo` hook has discarded the first attempt. */
async function redone<Item>(parts: Parts<Item>, request: Request): Promise<Outcome<Item>> {
  parts.ledger.untie(request.id, false);
  const fetched = await parts.network.fetch(request).catch((error: unknown) => recovered(parts, request, error));
  if (parts.control.halted) return { requeue: request };
  return "error" in fetched ? failedBy(parts, request, fetched.error) : outcomeOf(parts, request, fetched);
}

export async function recovered<Item>(
  parts: Parts<Item>,
  request: Request,
  error: unknown,
): Promise<Fetched | { error: unknown }> {
  try {
    return (await parts.bus.recover(error, request)) ?? { error };
  } catch (second) {
    return { error: second };
  }
}

export function failedBy<Item>(parts: Parts<Item>, request: Request, error: unknown): Promise<Outcome<Item>> {
  return failed(parts, { request, reason: messageOf(error), error });
}

async function failed<Item>(parts: Parts<Item>, cause: Omit<Failure, "url">): Promise<Outcome<Item>> {
  const { url: last, redirects } = cause.request;
  const url = redirects?.[0]?.url ?? last;
  const failure = {
    ...cause,
    url,
    reason: url === last ? cause.reason : `${cause.reason}, after a redirect to ${last}`,
    counted: countsAsFailure(cause.request),
    permanent: cause.response ? isPermanent(cause.response) : Object(cause.error).permanent === true,
  };
  return parts.control.halted ? { requeue: failure.request } : { failure, ...(await handleFailure(parts, failure)) };
}

const isPermanent = ({ status }: Response): boolean => status < 500 && status !== 408 && status !== 429;

function isHandled({ handleStatuses }: Request, { status }: Response): boolean {
  return (status >= 200 && status < 300) || handleStatuses === true || (handleStatuses || []).includes(status);
}

function hopTo(href: string, request: Request): Request {
  const hop = { ...request, url: withoutFragment(href) };
  if (hop.url !== href) hop.fragment = href.slice(hop.url.length + 1);
  if (hop.sameAs !== undefined) hop.sameAs = undefined;
  return hop;
}

/** A hop meets the `admit` hooks again, but is never dropped as a duplicate. */
async function requeued<Item>(parts: Parts<Item>, request: Request, fetched: Requeue): Promise<Outcome<Item>> {
  const fixed = { id: request.id, precedes: request.precedes };
  const next = { ...fetched.requeue, ...fixed };
  if (next.url === request.url) return { ...fetched, requeue: next };
  const href = resolve(next.url, request.url);
  const verdict = typeof href === "string" ? admit(parts.bus, hopTo(href, next)) : href;
  if ("skip" in verdict) return { ...verdict, url: next.url };
  // The request's own URL only redirected, so its key is freed: another chain may still end on that URL.
  if (!request.redirects) await parts.control.orFail(() => parts.frontier.disown(request.id));
  return { ...fetched, requeue: { ...verdict, ...fixed } };
}

/**
 * Whether the page at the end of a redirect chain is to be handled. Only the first chain to reach it is, except that a
 * POST, or a request with its own `key` or `dedupe: false`, always is.
 */
async function claimsFinalPage<Item>(parts: Parts<Item>, request: Request): Promise<boolean> {
  if (!isHandledOnce(request)) return true;
  const first = await parts.control.orFail(() =>
    parts.frontier.claim(keyOf({ ...request, key: undefined }), request.id),
  );
  return first || request.key !== undefined || request.dedupe === false || request.redirects?.[0]?.method !== "GET";
}
