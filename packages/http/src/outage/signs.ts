import type { Fetched, Request } from "@crawl/core";
import { codeOf } from "../errors.ts";

/** What one attempt at a request gave, or threw. */
export type Outcome = { fetched: Fetched } | { error: unknown };

const NO_ANSWER = /^(?:ECONN\w+|ETIMEDOUT|E(?:HOST|NET)\w+|ENOTFOUND|EAI_AGAIN|EPROXY)$/;

export const isNoAnswer = (error: unknown): boolean => NO_ANSWER.test(codeOf(error));

/** 501 is a working server's answer to a method that it lacks. */
export const isDownStatus = (status: number): boolean =>
  status === 408 || status === 429 || (status >= 500 && status < 600 && status !== 501);

/** Whether the handler asked for this status, which then is no sign of an outage. */
export const isHandled = ({ handleStatuses }: Request, status: number): boolean =>
  handleStatuses === true || (handleStatuses || []).includes(status);

/** Whether it can be sent once more than its retries allow. A POST may have taken effect though it failed. */
export const isRepeatable = ({ method = "GET" }: Request): boolean => method === "GET" || method === "HEAD";

/** If an outage could explain the outcome, says whether the request has a `retry` left or this was its `last` try. */
export function failureOf(request: Request, outcome: Outcome, retries: number): "retry" | "last" | undefined {
  const retried = request.retried ?? 0;
  if ("error" in outcome) {
    if (!isNoAnswer(outcome.error)) return undefined;
    return retried < (request.retries ?? retries) ? "retry" : "last";
  }
  const { fetched } = outcome;
  if ("requeue" in fetched) return (fetched.requeue.retried ?? 0) > retried ? "retry" : undefined;
  return "status" in fetched && isDownStatus(fetched.status) && !isHandled(request, fetched.status)
    ? "last"
    : undefined;
}

/** How long the server asked to be left alone. */
export const holdOf = (outcome: Outcome): number =>
  ("fetched" in outcome && "holdMs" in outcome.fetched && outcome.fetched.holdMs) || 0;

export const outcomeOf = (fetching: Promise<Fetched>): Promise<Outcome> =>
  fetching.then(
    (fetched) => ({ fetched }),
    (error: unknown) => ({ error }),
  );

export function replay(outcome: Outcome): Fetched {
  if ("error" in outcome) throw outcome.error;
  return outcome.fetched;
}
