import { createHash } from "node:crypto";
import type { RequestInit } from "./contract/request.ts";

export const digest = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 22);

export function withoutFragment(href: string): string {
  const hash = href.indexOf("#");
  return hash < 0 ? href : href.slice(0, hash);
}

/** `URL#host` of an http(s) URL that is spelled as `URL#href` spells it, without parsing it again. */
export function hostOf(href: string): string {
  const start = href.indexOf("//") + 2;
  const authority = href.slice(start, href.indexOf("/", start));
  return authority.slice(authority.indexOf("@") + 1);
}

/** The last result of `siteOf`. Nearly every link has the same host as the one before it. */
let last = { host: "", site: "" };

/** A host without its port or its `www.`, so that `example.com` and `www.example.com` are one site. */
export function siteOf(host: string): string {
  if (host !== last.host) last = { host, site: host.replace(/^www\.|\.?(?::\d+)?$/g, "") };
  return last.site;
}

/** For a URL in a message, which may not even be valid. */
export const withoutCredentials = (text: string): string => text.replace(/^([^/]*\/\/)[^/]*@/, "$1");

/** RFC 3986, 6.2.2: escapes are in upper case, and unreserved characters have none. */
function normalizeEscape(escaped: string): string {
  const char = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return /[\w.~-]/.test(char) ? char : escaped.toUpperCase();
}

function canonical(href: string): string {
  let url = withoutFragment(href);
  if (url.includes("%")) url = url.replace(/%[\da-f]{2}/gi, normalizeEscape);
  const mark = url.indexOf("?");
  if (mark < 0) return url;
  const pairs = url
    .slice(mark + 1)
    .replaceAll("+", "%20")
    .split("&")
    .filter(Boolean);
  return pairs.length ? `${url.slice(0, mark)}?${pairs.sort().join("&")}` : url.slice(0, mark);
}

/** What makes two requests the same. The URL must be spelled as `URL#href` spells it. */
export function keyOf({ key, url: own, sameAs: url = own, method = "GET", body, session }: RequestInit): string {
  if (key !== undefined) return `key ${key}`;
  if (method === "GET" && !body && !session) return canonical(url);
  return `${method} ${canonical(url)} ${digest(JSON.stringify([body ?? "", session ?? ""]))}`;
}
