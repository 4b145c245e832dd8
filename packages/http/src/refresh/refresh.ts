import type { Response } from "@crawl/core";

/** A refresh after longer than this is a time-out for readers, not a redirect. */
const MAX_SECONDS = 30;
const Q = [...Buffer.from("qQ")];
const V = [...Buffer.from("vV")];

export interface Refresh {
  seconds: number;
  /** As it was written. Empty if the page refreshes itself. */
  target: string;
}

/** Reads a Refresh header or a meta tag's content, by the HTML standard's "shared declarative refresh steps". */
export function parseRefresh(content: string): Refresh | undefined {
  const [, time, rest = ""] = /^\s*([\d.]+)(?:$|(?=[;,\s])\s*[;,]?\s*(?:url\s*=\s*)?(.*))/is.exec(content) ?? [];
  if (time === undefined) return undefined;
  const quote = /^["']/.exec(rest)?.[0];
  return { seconds: Number.parseInt(time, 10) || 0, target: quote ? (rest.split(quote)[1] ?? "") : rest };
}

/** Where a refresh sends a browser soon, if anywhere. */
export const targetOf = (refresh: Refresh | undefined): string | undefined =>
  refresh?.target && refresh.seconds <= MAX_SECONDS ? refresh.target : undefined;

/** A quick search of the bytes, which saves decoding and parsing nearly every page. */
export function mayHaveMetaRefresh({ headers, body }: Response): boolean {
  if (!/html/i.test(headers["content-type"] ?? "html")) return false;
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  // The bytes of UTF-16 cannot be searched as text.
  if (bytes.subarray(0, 4).includes(0)) return true;
  // A search for a rare letter runs at the speed of memory, where one that ignores case reads every byte.
  for (const q of Q) {
    for (let at = bytes.indexOf(q); at >= 0; at = bytes.indexOf(q, at + 1)) {
      const isQuiv = V.includes(bytes[at + 3] ?? 0);
      if (isQuiv && /^quiv\s*=\s*["']?(?:refresh|\w*&#)/i.test(bytes.toString("latin1", at, at + 128))) return true;
    }
  }
  return false;
}
