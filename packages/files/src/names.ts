import { createHash } from "node:crypto";
import { unescape as percentDecode } from "node:querystring";
import type { RequestInit, Response } from "@crawl/core";

/** In characters, of up to four bytes each. File systems allow 255 bytes. */
const LONGEST_STEM = 50;
/** These name the program that sends a file, not the file. */
const SCRIPT = /^(?:php\d?|phtml|as[hmp]x|asp|axd|jsp|cgi|fcgi|cfm|do|action)$/;
/** Servers give these to files of any kind. */
const VAGUE_TYPE = /^(?:text\/(?:plain|html)|\w+\/(?:x-)?(?:octet-stream|download|force-download|unknown))$/;

/** Tells files apart, and ends their names. Hex, since some file systems ignore case. */
export function idOf({ url, method = "GET", body, form, json }: RequestInit): string {
  const sent = body ?? (form instanceof URLSearchParams ? String(form) : form) ?? json;
  const identity = method === "GET" && sent === undefined ? url : JSON.stringify([url, sent]);
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}

/** The id in a name that was made here. */
export const idIn = (name: string): string | undefined => /^[^/\\]*-([\da-f]{16})(?:\.[a-z\d.]+)?$/.exec(name)?.[1];

function split(name: string): { stem: string; extension: string | undefined } {
  const [suffix = "", found] = /\.(tar\.[a-z\d]{1,4}|\d?[a-z][a-z\d]{0,7})$/i.exec(name) ?? [];
  const words = name
    .slice(0, name.length - suffix.length)
    .normalize("NFC")
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu);
  const stem = [...(words?.join("-") ?? "file")].slice(0, LONGEST_STEM).join("");
  const extension = found?.toLowerCase();
  return { stem, extension: extension && !SCRIPT.test(extension) ? extension : undefined };
}

function lastSegment(url: string): string {
  const segment = new URL(url).pathname.split("/").findLast(Boolean) ?? "";
  return percentDecode(segment.split(";")[0] ?? "");
}

/** RFC 6266. A header arrives one character a byte, and servers send UTF-8 in it. */
function offeredName(disposition = ""): string {
  const encoded = /filename\*\s*=\s*"?[\w-]*'[\w-]*'([^;"]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] = /filename\s*=\s*(?:"([^"]*)"|([^;]*))/i.exec(disposition) ?? [];
  const name = percentDecode(encoded ?? Buffer.from(quoted ?? bare ?? "", "latin1").toString());
  return name.trim().split(/[/\\]/).at(-1) ?? "";
}

export const typeOf = ({ headers }: Response): string | undefined =>
  headers["content-type"]?.split(/[;,]/)[0]?.trim().toLowerCase() || undefined;

/** The name that a file's URL suggests, before anything is known of the file. */
export function expectedName(url: string, id: string): string {
  const { stem, extension } = split(lastSegment(url));
  return extension ? `${stem}-${id}.${extension}` : `${stem}-${id}`;
}

/** The expected name if it has a well-known extension. Otherwise the response has its say. */
export async function finalName(url: string, id: string, response: Response): Promise<string> {
  const { default: mime } = await import("mime");
  const isKnown = ({ extension }: { extension: string | undefined }): boolean => Boolean(mime.getType(extension ?? ""));
  const own = split(lastSegment(url));
  const names = [own, split(offeredName(response.headers["content-disposition"])), split(lastSegment(response.url))];
  const type = typeOf(response) ?? "application/octet-stream";
  const byType = { stem: own.stem, extension: mime.getExtension(type.replace("image/jpg", "image/jpeg")) ?? undefined };
  const guesses = VAGUE_TYPE.test(type) ? [...names, byType] : [byType, ...names];
  const { stem, extension = "bin" } = names.find(isKnown) ?? guesses.find((guess) => guess.extension) ?? own;
  return `${stem}-${id}.${extension}`;
}
