import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Logger } from "@crawl/core";
import type { SerializedCookie } from "tough-cookie";
import { httpError } from "../errors.ts";
import { hostOf } from "../url.ts";

export interface CookieFile {
  digest: string;
  byDomain: Map<string, SerializedCookie[]>;
}

const FIELDS = "domain, TRUE or FALSE, path, TRUE or FALSE, expiry in seconds, name and value";
const FLAG = /^(?:true|false)$/i;

/** Reads the cookies.txt of Netscape, as curl, wget and browsers' extensions write it. No message shows a value. */
export async function readCookieFile(path: string, logger: Logger): Promise<CookieFile> {
  const refuse = (problem: string): never => {
    throw httpError("CRAWL_BAD_OPTION", `The cookie file ${path} ${problem} (cookieFile, --cookies).`);
  };
  const bytes = await readFile(path).catch((error: Error) => refuse(`cannot be read: ${error.message}`));
  const { legacyHookDecode } = await import("@exodus/bytes/encoding.js");
  const text = legacyHookDecode(bytes, "utf-8");
  if (/^\s*(?:\{|\[\s*[{\]])/.test(text)) refuse("is JSON. Export the cookies in the Netscape format, as cookies.txt");

  const byDomain = new Map<string, SerializedCookie[]>();
  let expired = 0;
  for (const [index, written] of text.split(/\r\n|[\r\n]/).entries()) {
    const line = written.trim().replace(/^#HttpOnly_/i, "");
    if (line === "" || line.startsWith("#")) continue;
    const cookie =
      cookieOf(line) ?? refuse(`has no cookie on line ${index + 1}, which should hold, between tabs: ${FIELDS}`);
    if (cookie.expires && Date.parse(cookie.expires) <= Date.now()) expired++;
    else if (!byDomain.get(cookie.domain)?.push(cookie)) byDomain.set(cookie.domain, [cookie]);
  }
  if (byDomain.size === 0)
    logger.warn(`The cookie file ${path} holds no cookie${expired ? " that has not expired" : ""}.`);
  else if (expired > 0) logger.info(`Expired cookies in ${path}, which are left out: ${expired}.`);
  return {
    digest: createHash("sha256")
      .update(JSON.stringify([...byDomain]))
      .digest("base64"),
    byDomain,
  };
}

function cookieOf(line: string): (SerializedCookie & { domain: string; expires?: string }) | undefined {
  // Copying from a terminal or a web page turns tabs into spaces.
  const gap = line.includes("\t") ? "\t" : " ";
  const fields = line.split(gap === "\t" ? gap : / +/).map((field) => field.trim());
  const [written = "", subdomains = "", path = "", secure = "", expiry = "", key, ...rest] = fields;
  const url = URL.parse(`http://${written.replace(/^\./, "").replace(/^[\da-f]*:[\da-f]*:[\da-f:.]*$/i, "[$&]")}`);
  const value = rest.join(gap);
  const isSound = FLAG.test(subdomains) && FLAG.test(secure) && /^(?:\/|$)/.test(path) && /^-?[\d.]*$/.test(expiry);
  if (!url || !isSound || key === undefined || /[^\t -~\x80-\uffff]/.test(key + value)) return undefined;
  // 0, -1 or nothing marks a session cookie. Some extensions write milliseconds.
  const expiresMs = Number(expiry) > 1e12 ? Number(expiry) : Number(expiry) * 1000;
  return {
    key: asHeader(key),
    value: asHeader(value),
    domain: hostOf(url),
    hostOnly: /false/i.test(subdomains) && !written.startsWith("."),
    path: path || "/",
    secure: /true/i.test(secure),
    ...(expiresMs > 0 && { expires: new Date(Math.min(expiresMs, Date.UTC(9999, 0))).toISOString() }),
  };
}

/** Headers are sent one character a byte. */
const asHeader = (text: string): string => Buffer.from(text).toString("latin1");
