import { percentEncodeAfterEncoding } from "@exodus/bytes/whatwg.js";
import type { Entry } from "./entries.ts";

/** The URL Standard's application/x-www-form-urlencoded percent-encode set. */
const RESERVED = " !\"#$%&'()+,/:;<=>?@[\\]^`{|}~";

const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");

export function urlEncoded(entries: Entry[], charset: string): string {
  const encode = (text: string) => percentEncodeAfterEncoding(charset, withCrlf(text), RESERVED, true);
  return entries.map(({ name, value }) => `${encode(name)}=${encode(value)}`).join("&");
}

/** What a form posts. */
interface Body {
  type: string;
  body: string;
  bodyBase64?: string;
}

/** Whether a text has other bytes in the form's charset than in UTF-8. */
const differsFromUtf8 = (text: string, charset: string): boolean => charset !== "UTF-8" && /\P{ASCII}/u.test(text);

/** The text's bytes in a charset, as base64. A character that the charset lacks becomes `&#8364;`, as in a browser. */
function base64In(charset: string, text: string): string {
  const escaped = percentEncodeAfterEncoding(charset, text, "%");
  return btoa(escaped.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16))));
}

/** A boundary that no entry holds. It is not random, because the same submission must have the same request key. */
function boundaryFor(entries: Entry[]): string {
  const taken = new Set(
    entries.flatMap(({ name, value }) => `${name} ${value}`.match(/CrawlFormBoundary\d{8}/g) ?? []),
  );
  for (let count = 0; ; count++) {
    const boundary = `CrawlFormBoundary${String(count).padStart(8, "0")}`;
    if (!taken.has(boundary)) return boundary;
  }
}

function multipart(entries: Entry[], charset: string): Body {
  const boundary = boundaryFor(entries);
  function write(needsLabel: (value: string) => boolean): string {
    const parts = entries.map(({ name, value, isFile }) => {
      let head = `Content-Disposition: form-data; name="${withCrlf(name).replace(/["\r\n]/g, encodeURIComponent)}"`;
      if (isFile) head += '; filename=""\r\nContent-Type: application/octet-stream';
      else if (needsLabel(value)) head += "\r\nContent-Type: text/plain; charset=UTF-8";
      return `--${boundary}\r\n${head}\r\n\r\n${withCrlf(value)}\r\n`;
    });
    return `${parts.join("")}--${boundary}--\r\n`;
  }
  const type = `multipart/form-data; boundary=${boundary}`;
  const body = write(() => false);
  if (!differsFromUtf8(body, charset)) return { type, body };
  // `fetch` sends the string as UTF-8, so its parts say so. A crawl sends the browser's bytes instead.
  return { type, body: write((value) => differsFromUtf8(value, charset)), bodyBase64: base64In(charset, body) };
}

/** The body that a form with this `enctype` posts, and its content type. */
export function encodeBody(entries: Entry[], enctype: string | undefined, charset: string): Body {
  if (enctype === "multipart/form-data") return multipart(entries, charset);
  if (enctype !== "text/plain")
    return { type: "application/x-www-form-urlencoded", body: urlEncoded(entries, charset) };
  const body = entries.map(({ name, value }) => `${withCrlf(name)}=${withCrlf(value)}\r\n`).join("");
  return { type: differsFromUtf8(body, charset) ? "text/plain; charset=UTF-8" : "text/plain", body };
}
