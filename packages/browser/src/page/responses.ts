import type { Request, RequestOptions, Response } from "@crawl/core";
import { charsetOf, isHtml, type Source } from "@crawl/html";
import { browserError } from "../errors.ts";
import { unframed, without } from "../network/headers.ts";
import { type Asked, bodyOf } from "../network/subrequests.ts";
import { routeOf } from "../routes.ts";
import { leaving } from "./staying.ts";

/** Whether it is something to render. */
export const isPage = (response: Response): boolean =>
  response.status >= 200 && response.status < 300 && response.body.length > 0 && isHtml(response);

/** XHTML keeps its type. */
const mediaTypeOf = ({ headers }: Response): string =>
  /^\s*application\/xhtml/i.test(headers["content-type"] ?? "") ? "application/xhtml+xml" : "text/html";

/** The document as the browser gets it. It names the charset, since Chromium's default is not the crawler's. */
export function displayable(document: Response): Response {
  const headers = without(document.headers, /^content-disposition$/);
  return {
    ...document,
    status: 200,
    headers: { ...headers, "content-type": `${mediaTypeOf(document)}; charset=${charsetOf(document)}` },
  };
}

/** The document as the handler gets it. */
export function rendered(document: Response, markup: string, maxBytes: number, truncate = false): Response {
  const body = Buffer.from(markup);
  if (body.length > maxBytes && !truncate)
    throw browserError("CRAWL_TOO_LARGE", `The rendered page is over the limit of ${maxBytes} bytes (maxBytes)`);
  const headers = { ...unframed(document.headers), "content-type": `${mediaTypeOf(document)}; charset=utf-8` };
  // A charset that the user named is that of the server's bytes.
  const source: Pick<Source, "charset"> = { charset: "utf-8" };
  return { ...document, ...source, headers, body: body.subarray(0, maxBytes) };
}

/**
 * A page's own navigation as a redirect, so that it meets the guards. What a redirect cannot say, such as a form's
 * fields, goes in `hop`, which `@crawl/http` applies to the next request.
 */
export function redirection(
  document: Response,
  request: Request,
  asked: Asked,
  hasActed: boolean,
): Response & { hop: RequestOptions } {
  // Without a fragment of its own, the target would inherit the route.
  const location = asked.url + (asked.urlFragment ?? (routeOf(request.url) ? "#" : ""));
  const hop = { ...(asked.method === "POST" && posted(asked)), render: leaving(request, hasActed) };
  const headers = { ...unframed(document.headers), location };
  return { ...document, status: 302, headers, hop, body: new Uint8Array() };
}

function posted(asked: Asked): RequestOptions {
  const { "Content-Type": type, Origin: origin } = asked.headers;
  const headers = without({ "content-type": type, origin }, /^$/);
  return { method: "POST", body: bodyOf(asked) ?? "", headers };
}
