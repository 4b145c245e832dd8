import type { Request, Response } from "@crawl/core";
import { refusal } from "../errors.ts";
import type { Read } from "./codings.ts";

export const MAX_BYTES = 32 * 2 ** 20;

export const tooLarge = (maxBytes: number): Error =>
  refusal("CRAWL_TOO_LARGE", `The body is over the size limit of ${maxBytes} bytes (maxBytes, --max-bytes)`);

/** Fails past `maxBytes`, or with `truncate` ends there. */
export function limited(read: Read, maxBytes: number, truncate: boolean): Read {
  let left = maxBytes;
  return async () => {
    const chunk = left === 0 && truncate ? undefined : await read();
    if (!chunk) return undefined;
    if (chunk.length > left && !truncate) throw tooLarge(maxBytes);
    const kept = chunk.length > left ? chunk.subarray(0, left) : chunk;
    left -= kept.length;
    return kept;
  };
}

/**
 * Whether the request is content to do without a body that is neither HTML nor XML. A streamed one never is: a plugin
 * may read the stream though no handler does, and a stream that nobody reads costs nothing.
 */
const wantsOnlyMarkup = (request: Request): boolean =>
  !request.stream && (request.markupOnly ?? request.handler === null);

/** Whether the body is left unread if it is large. A reply with no type may be a page. */
export const isUnwanted = (request: Request, { headers }: Pick<Response, "headers">): boolean =>
  wantsOnlyMarkup(request) &&
  !/html|[/+]xml\b/i.test(headers["content-type"] || "html") &&
  !request.wantsBody?.(headers);

const ARCHIVE_NAME = /\.(?:gz|tgz|svgz)\s*(?:[";]|$)/i;

/** Whether the body is a gzip file whose own compression the server declares as its coding, as Apache and S3 often do. */
export function isCodedArchive({ url, redirects }: Request, headers: Response["headers"]): boolean {
  if (!/^(?:x-)?gzip$/i.test(headers["content-encoding"] ?? "")) return false;
  const names = [url, redirects?.[0]?.url ?? url].map((each) => new URL(each).pathname);
  const isNamedSo = [...names, headers["content-disposition"] ?? ""].some((name) => ARCHIVE_NAME.test(name));
  return isNamedSo || /^application\/(?:x-)?(?:gzip|gunzip|tgz|compressed-tar)\b/i.test(headers["content-type"] ?? "");
}
