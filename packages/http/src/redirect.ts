import type { Extension, Request, RequestOptions, Response } from "@crawl/core";
import { checkAtLeast, refusal } from "./errors.ts";
import { mayHaveMetaRefresh, parseRefresh, targetOf } from "./refresh/refresh.ts";
import { isCredential, isTrusted } from "./trust.ts";

export interface RedirectOptions {
  /** Default: 20. */
  maxRedirects?: number;
  /** Whether a meta refresh of up to 30 seconds is followed as a redirect. Default: true. */
  metaRefresh?: boolean;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Turns a redirect into a requeue, so that each hop meets scope, robots.txt and pacing again. */
export function redirect({ maxRedirects = 20, metaRefresh = true }: RedirectOptions): Extension {
  checkAtLeast(0, { maxRedirects });
  return {
    name: "redirect",
    stage: "flow",
    async fetch(request, next) {
      const response = await next(request);
      if (!("status" in response)) return response;
      let location = isFollowed(request, response) ? response.headers.location : undefined;
      if (response.status === 200 && metaRefresh && !request.auxiliary) {
        const { refresh } = response.headers;
        const header = refresh === undefined ? undefined : parseRefresh(refresh);
        if (header) location = targetOf(header);
        else if (mayHaveMetaRefresh(response))
          location = (await import("./refresh/meta.ts")).metaRefreshTarget(response);
      }
      if (location === undefined) return response;
      const here = new URL(request.url);
      const target = URL.parse(escapeBytes(location), here.href);
      // A page that refreshes itself, or opens an app, has not moved.
      if (response.status === 200 && (!target?.protocol.startsWith("http") || bare(target) === bare(here)))
        return response;
      response.stream?.cancel();
      if (!target) throw refusal("CRAWL_BAD_REDIRECT", `It redirects to "${location}", which is not a URL`);
      if ((request.redirects?.length ?? 0) >= maxRedirects) {
        const start = request.redirects?.[0]?.url ?? request.url;
        throw refusal(
          "CRAWL_TOO_MANY_REDIRECTS",
          `More than ${maxRedirects} redirects from ${start} (maxRedirects, --max-redirects)`,
        );
      }
      return { requeue: amended(hop(request, response.status, here, target), response) };
    },
  };
}

/** Whether a response is a redirect that goes to no handler. */
export function isFollowed({ handleStatuses }: Request, { status, headers }: Response): boolean {
  if (!REDIRECTS.has(status) || headers.location === undefined) return false;
  return !(typeof handleStatuses === "object" && handleStatuses.includes(status));
}

const bare = (url: URL): string | undefined => url.href.split("#")[0];

/** A Location arrives one character a byte, in any charset; the server gets the same bytes back. */
const escapeBytes = (location: string): string =>
  location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

/** As in the Fetch standard's "HTTP-redirect fetch". */
function hop(request: Request, status: number, here: URL, target: URL): Request {
  const { url, method = "GET", headers = {}, redirects = [] } = request;
  const becomesGet = status === 303 || status === 200 ? method !== "HEAD" : status < 303 && method === "POST";
  const isDropped = (name: string): boolean =>
    (becomesGet && /^content-/i.test(name)) ||
    (!isTrusted(here, target) && (isCredential(name) || /^host$/i.test(name)));
  return {
    ...request,
    url: target.href,
    retried: undefined,
    ...(becomesGet && { method: undefined, body: undefined }),
    headers: request.headers && Object.fromEntries(Object.entries(headers).filter(([name]) => !isDropped(name))),
    redirects: [...redirects, { url, method, status }],
  };
}

/** Adds the options that a plugin gave for the hop. Older plugins and cache entries have them in the header `:hop`. */
function amended(next: Request, { hop, headers }: Response): Request {
  const options: RequestOptions | undefined = hop ?? (headers[":hop"] ? JSON.parse(headers[":hop"]) : undefined);
  if (!options) return next;
  return { ...next, ...options, headers: { ...next.headers, ...options.headers } };
}
