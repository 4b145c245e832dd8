import type { Response } from "@crawl/core";
import type { CDPSession } from "playwright-core";
import { fulfilment, without } from "./headers.ts";
import type { Asked } from "./subrequests.ts";

/** Gives a request's response, or nothing to refuse it. `kind` is `navigation`, or as `block` names them. */
export type Answer = (asked: Asked, kind: string) => Promise<Response | undefined>;

/** Frames, beacons, reports, event streams and prefetches are not among them. Workers' scripts are "other". */
const LOADED = new Set(["navigation", "script", "stylesheet", "xhr", "image", "font", "media", "preflight", "other"]);

/**
 * Answers every request of a tab, by the function that is `current`. Playwright's own routing would not do: it waives
 * CORS, and leaves the hop after a redirect to the browser's network.
 */
export async function intercept(
  session: CDPSession,
  mainFrame: string,
  current: () => Answer | undefined,
): Promise<void> {
  async function respond(asked: Asked, kind: string): Promise<Response | undefined> {
    const answer = LOADED.has(kind) ? current() : undefined;
    const response = await answer?.(kind === "xhr" ? asked : unconditional(asked), kind);
    // A late answer would set its cookies in the tab's next page.
    return answer === current() ? response : undefined;
  }

  session.on("Fetch.requestPaused", async ({ requestId, request, resourceType, frameId, networkId }) => {
    // A download looks like a navigation, except that it has no network id.
    const isNavigation = resourceType === "Document" && frameId === mainFrame && networkId !== undefined;
    // After any other reason, a navigation would put an error page in the document's place.
    const refuse = (): Promise<unknown> => session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    await respond(request, isNavigation ? "navigation" : kindOf(request, resourceType))
      .then((response) =>
        response ? session.send("Fetch.fulfillRequest", { requestId, ...fulfilment(response) }) : refuse(),
      )
      .catch(refuse)
      // The page has closed, or no longer wants it.
      .catch(() => {});
  });
  await session.send("Fetch.enable");
}

function kindOf({ headers }: Asked, type: string): string {
  if (headers["Sec-Purpose"]) return "prefetch";
  if (type === "Other" && headers.Accept?.startsWith("image/")) return "icon";
  return type === "Fetch" ? "xhr" : type.toLowerCase();
}

/** The browser asks whether its copy of a script is still good, but the crawl's cache cannot replay a 304. */
const unconditional = (asked: Asked): Asked => ({ ...asked, headers: without(asked.headers, /^if-/i) });
