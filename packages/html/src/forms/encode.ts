import { percentEncodeAfterEncoding } from "@exodus/bytes/whatwg.js";
import type { Entry } from "./entries.ts";

/** The URL Standard's application/x-www-form-urlencoded percent-encode set. */
const RESERVED = " !\"#$%&'()+,/:;<=>?@[\\]^`{|}~";

const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");

export function urlEncoded(entries: Entry[], charset: string): string {
  const encode = (text: string) => percentEncodeAfterEncoding(charset, withCrlf(text), RESERVED, true);
  return entries.map(({ name, value }) => `${encode(name)}=${encode(value)}`).join("&");
}

/** A body is a string, which is sent as UTF-8. Where the server expects another charset, it has to be told. */
const needsLabel = (text: string, charset: string): boolean => charset !== "UTF-8" && /\P{ASCII}/u.test(text);

function multipart(entries: Entry[], charset: string): { type: string; body: string } {
  const parts = entries.map(({ name, value, isFile }) => {
    let head = `Content-Disposition: form-data; name="${withCrlf(name).replace(/["\r\n]/g, encodeURIComponent)}"`;
    if (isFile) head += '; filename=""\r\nContent-Type: application/octet-stream';
    else if (needsLabel(value, charset)) head += "\r\nContent-Type: text/plain; charset=UTF-8";
    return `${head}\r\n\r\n${withCrlf(value)}\r\n`;
  });
  // Not random: the body is part of a request's key, and the same submission must have the same key.
  const taken = new Set(parts.join("").match(/CrawlFormBoundary\d{8}/g));
  let boundary = "";
  for (let count = 0; !boundary || taken.has(boundary); count++)
    boundary = `CrawlFormBoundary${String(count).padStart(8, "0")}`;
  const body = `${parts.map((part) => `--${boundary}\r\n${part}`).join("")}--${boundary}--\r\n`;
  return { type: `multipart/form-data; boundary=${boundary}`, body };
}

/** The body that a form with this `enctype` posts, and its content type. */
export function encodeBody(
  entries: Entry[],
  enctype: string | undefined,
  charset: string,
): { type: string; body: string } {
  if (enctype === "multipart/form-data") return multipart(entries, charset);
  if (enctype !== "text/plain")
    return { type: "application/x-www-form-urlencoded", body: urlEncoded(entries, charset) };
  const body = entries.map(({ name, value }) => `${withCrlf(name)}=${withCrlf(value)}\r\n`).join("");
  return { type: needsLabel(body, charset) ? "text/plain; charset=UTF-8" : "text/plain", body };
}
