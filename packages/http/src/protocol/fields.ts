import type { Response } from "@crawl/core";

// RFC 9110, 5.6.2 and 5.5.
export const isToken = (text: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(text);
const NOT_IN_A_VALUE = /[^\t -~\x80-\xff]/g;

/** Why a header cannot be sent, if it cannot. The value may be a secret, and so is not shown. */
export function faultOf(name: string, value: string): string | undefined {
  if (!isToken(name)) return `"${name}" is not a header's name`;
  if (value === undefined) return `the header "${name}" has no value`;
  if (String(value).search(NOT_IN_A_VALUE) >= 0)
    return `the header "${name}" holds a control character, or one beyond Latin-1`;
  return undefined;
}

/** Adds a field of a reply to its headers, as browsers read it. The value has one character a byte. */
export function addField(headers: Response["headers"], name: string, sent: string): void {
  const isClean = sent.search(NOT_IN_A_VALUE) < 0;
  // Browsers drop such a cookie (RFC 6265bis, 5.6). In a Location they send the character escaped.
  if (!isClean && name === "set-cookie") return;
  const value = isClean ? sent : sent.replace(NOT_IN_A_VALUE, encodeURIComponent);
  const earlier = Object.hasOwn(headers, name) ? headers[name] : undefined;
  if (name === "content-type") headers[name] = value.split(NEXT_TYPE).reduce(laterType, earlier ?? "");
  else if (earlier === undefined) headers[name] = value;
  // A comma would be ambiguous in these two: a date has one, and an agent's name holds only for its own header.
  else if (name === "set-cookie" || name === "x-robots-tag") headers[name] = `${earlier}\n${value}`;
  else if (name !== "location") headers[name] = `${earlier}, ${value}`;
}

/** A proxy may have joined two Content-Types into one. */
const NEXT_TYPE = /, ?(?=[\w.+-]+\/[\w.+-]+ ?(?:[;,]|$))/;
const kindOf = (type: string): string | undefined => /^[\w.+-]+\/[\w.+-]+/.exec(type)?.[0].toLowerCase();

/** The last type wins, but keeps the charset of an earlier one of its kind (Fetch, "extract a MIME type"). */
function laterType(earlier: string, later: string): string {
  if (!earlier || !kindOf(later)) return earlier || later;
  const charset = kindOf(earlier) === kindOf(later) && /;\s*charset=[^;]+/i.exec(earlier)?.[0];
  return charset && !/;\s*charset=/i.test(later) ? later + charset : later;
}
