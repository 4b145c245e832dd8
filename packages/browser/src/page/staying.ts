// A page's navigation is followed as a redirect, so that it meets the guards. If it turns out to lead to a download or
// to no content, a browser would have stayed. The crawl is then redirected back, and the page may not leave again.
import type { Fetched, Next, Request, RequestOptions, Response } from "@crawl/core";
import { without } from "../network/headers.ts";

/** What a hop's `render` holds besides the steps. */
export interface Trail {
  /** The page whose navigation this hop follows. */
  left?: Pick<Request, "url" | "method" | "body" | "headers" | "render">;
  /** The hop is the way back. */
  stays?: boolean;
}

const MAX_KEPT = 16;
const SHOWN_TYPES = /^\s*(?:$|text\/(?!csv|tab-|calendar|x-|vcard)|image\/|application\/(?:[\w.-]+\+)?(?:xml|json)\b)/i;
const FILE_NAME =
  /\.(?:zip|gz|tgz|bz2|xz|7z|rar|exe|msi|dmg|pkg|deb|rpm|apk|iso|appimage|pdf|csv|docx?|xlsx?|pptx?|epub)$/i;

export const trailOf = ({ render }: Request): Trail => (typeof render === "object" ? (render as Trail) : {});
export const isLeaving = (request: Request): boolean => trailOf(request).left !== undefined;

/** Such a file is often on another host, where the crawl could not follow to see what it is. */
export const namesFile = (url: string): boolean => FILE_NAME.test(new URL(url).pathname);

/**
 * Source for the page, which cancels a navigation to such a file, or `all` of them. To refuse the request would not do:
 * Chromium has stopped parsing the page by then.
 */
export const stayingScript = (all: boolean): string => `globalThis.navigation?.addEventListener("navigate", (event) => {
  const { url, sameDocument } = event.destination;
  if (!sameDocument && (${all} || ${FILE_NAME}.test(new URL(url).pathname))) event.preventDefault();
})`;

/** The `render` of the hop that follows a page's navigation. */
export function leaving(request: Request, hasActed: boolean): Request["render"] {
  const { url, method, body, headers = {} } = request;
  const { left: _, ...render } = trailOf(request);
  const left = { url, method, body, headers: without({ "content-type": headers["content-type"] }, /^$/), render };
  return { ...render, ...(hasActed && { action: "" }), left } as Request["render"];
}

const leavesPageInPlace = ({ status, headers }: Response): boolean =>
  status === 204 ||
  status === 205 ||
  (status < 300 &&
    (/^\s*attachment/i.test(headers["content-disposition"] ?? "") || !SHOWN_TYPES.test(headers["content-type"] ?? "")));

/** Fetches where a navigation leads, without the body of a large download. */
export async function fetchTarget(request: Request, next: Next): Promise<Fetched> {
  const { markupOnly } = request;
  const fetched = await next({ ...request, markupOnly: true });
  if ("requeue" in fetched) return { ...fetched, requeue: { ...fetched.requeue, markupOnly } };
  if (markupOnly || !("status" in fetched) || fetched.status !== 200 || leavesPageInPlace(fetched)) return fetched;
  const wasLeftUnread = fetched.body.length === 0 && !/html|xml|^$/i.test(fetched.headers["content-type"] ?? "");
  return wasLeftUnread ? next(request) : fetched;
}

/** The redirect to the page that was left, if a browser would not have left it for this response. */
export function wayBack(request: Request, response: Response): (Response & { hop: RequestOptions }) | undefined {
  const { left } = trailOf(request);
  if (!left || !leavesPageInPlace(response)) return undefined;
  const { url, render, ...options } = left;
  const hop = { ...options, render: { ...Object(render), stays: true } };
  const headers = without({ location: url, "set-cookie": response.headers["set-cookie"] }, /^$/);
  return { url: response.url, status: 303, headers, body: new Uint8Array(), hop };
}

/** The documents of the latest pages that navigated, so that the way back needs no second download. */
export class LeftDocuments {
  readonly #kept = new Map<string, Response>();

  keep({ id }: Request, document: Response): void {
    // The jar has its cookies, perhaps in a newer version.
    this.#kept.set(id, { ...document, headers: without(document.headers, /^set-cookie$/) });
    if (this.#kept.size > MAX_KEPT) this.#kept.delete(this.#kept.keys().next().value as string);
  }

  take(request: Request): Response | undefined {
    const document = trailOf(request).stays ? this.#kept.get(request.id) : undefined;
    if (document) this.#kept.delete(request.id);
    return document;
  }
}
