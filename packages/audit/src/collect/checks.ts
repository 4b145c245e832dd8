import type { Fetched, Next, Request, RequestInit, Response } from "@crawl/core";

declare module "@crawl/core" {
  interface RequestMeta {
    /** Set by the audit plugin. It holds the URL and not its id, since a kill may lose the id's record but keep the request. */
    auditCheck?: { url: string; as: CheckAs };
    /** The audit plugin's own: a redirect on the way named a fragment, which replaces a link's. */
    auditFragment?: true;
    /** The audit plugin's own: the URL is a form's action, or an address that the site had before. */
    auditOf?: "form" | "before";
  }
}

/** A `file` was linked to, and is crawled after all if it is HTML. Only a `stylesheet` is downloaded. */
export type CheckAs = "link" | "file" | "asset" | "stylesheet";

/** The names of the plugin's handlers. */
export const CHECKED = "audit:checked";
export const PROBED = "audit:probed";
export const FAILED = "audit:failed";

/** Errors that say nothing about the method. */
const UNREACHABLE = /^(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|EPROXY|CRAWL_BAD_PROXY)$|CERT|TLS|SSL/;

export function checkRequest(url: string, as: CheckAs): RequestInit {
  return {
    url,
    key: `audit ${as === "stylesheet" ? "GET" : "HEAD"} ${url}`,
    resource: true,
    handler: CHECKED,
    errorHandler: FAILED,
    meta: { auditCheck: { url, as } },
    ...(as !== "stylesheet" && { method: "HEAD" }),
    // Some servers give their home page to whoever accepts HTML, which would hide a missing asset.
    ...((as === "asset" || as === "stylesheet") && { headers: { accept: "*/*" } }),
  };
}

/** Whether the answer to a check is a file with nothing in it. */
export function isEmpty({ method, meta }: Request, { status, headers, body }: Response): boolean {
  const { as = "link" } = meta.auditCheck ?? {};
  if (status !== 200 || as === "link") return false;
  return headers["content-length"] === "0" || (as === "stylesheet" && method !== "HEAD" && body.length === 0);
}

/**
 * Servers refuse HEAD with any status, 404 included, or by hanging up. So only its success is believed, and anything
 * else is asked again by a GET whose body is left unread.
 */
export async function headThenGet(request: Request, next: Next): Promise<Fetched> {
  const asGet = (): Fetched => ({ requeue: { ...request, method: undefined, stream: true } });
  try {
    const fetched = await next(request);
    if (!("status" in fetched)) return fetched;
    // Some servers say that every answer to HEAD has no length.
    if (fetched.status < 400) return isEmpty(request, fetched) ? asGet() : fetched;
    // A request to slow down is for the retry plugin to honour.
    const isBusy = fetched.status === 429 || (fetched.status === 503 && fetched.headers["retry-after"]);
    return isBusy ? fetched : asGet();
  } catch (error) {
    const { code = "", permanent }: { code?: string; permanent?: boolean } = Object(error);
    if (permanent || UNREACHABLE.test(code)) throw error;
    return asGet();
  }
}
