import { createHash } from "node:crypto";
import { unescape as percentDecode } from "node:querystring";
import type { RequestInit } from "@crawl/core";

/** In characters, of up to four bytes each. File systems allow 255 bytes. */
const LONGEST_STEM = 50;
/** These name the program that sends a file, not the file. */
const SCRIPT = /^(?:php\d?|phtml|as[hmp]x|asp|axd|jsp|cgi|fcgi|cfm|do|action)$/;
const EXTENSION = /\.(tar\.[a-z\d]{1,4}|\d?[a-z][a-z\d]{0,7})$/i;
/** Leaves room for an id and an extension. */
const LONGEST_GIVEN_BYTES = 200;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i;

/** Tells files apart, and ends their names. Hex, since some file systems ignore case. */
export function idOf({ url, method = "GET", body, form, json }: RequestInit, name?: string): string {
  const sent = body ?? (form instanceof URLSearchParams ? String(form) : form) ?? json;
  const identity = method === "GET" && sent === undefined ? url : JSON.stringify([url, sent]);
  // A URL that is given two names is two files.
  const named = name === undefined ? identity : JSON.stringify({ identity, name });
  return createHash("sha256").update(named).digest("hex").slice(0, 16);
}

/** The id in a name that was made here. */
export const idIn = (name: string): string | undefined => /-([\da-f]{16})(?:\.[a-z\d.]+)?$/.exec(name)?.[1];

/** A name as its plain words and its extension, in lower case. */
export function split(name: string): { stem: string; extension: string | undefined } {
  const [suffix = "", found] = EXTENSION.exec(name) ?? [];
  const words = name
    .slice(0, name.length - suffix.length)
    .normalize("NFC")
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu);
  const stem = [...(words?.join("-") ?? "file")].slice(0, LONGEST_STEM).join("");
  const extension = found?.toLowerCase();
  return { stem, extension: extension && !SCRIPT.test(extension) ? extension : undefined };
}

export function lastSegment(url: string): string {
  const segment = new URL(url).pathname.split("/").findLast(Boolean) ?? "";
  return percentDecode(segment.split(";")[0] ?? "");
}

/** The name that a file's URL suggests, before anything is known of the file. */
export function expectedName(url: string, id: string): string {
  const { stem, extension } = split(lastSegment(url));
  return extension ? `${stem}-${id}.${extension}` : `${stem}-${id}`;
}

/** Puts a file's id before the extension of a name that the user gave, so that no other file can have that name. */
export function withId(name: string, id: string): string {
  const [suffix = ""] = EXTENSION.exec(name) ?? [];
  return `${name.slice(0, name.length - suffix.length)}-${id}${suffix.toLowerCase()}`;
}

/**
 * Makes a name that the user gave, which may hold crawled text, into a relative path that stays inside the folder and
 * that any common file system takes. Gives `undefined` if nothing is left of it.
 */
export function safePath(name: string): string | undefined {
  return name.normalize("NFC").split(/[/\\]/).map(safeSegment).filter(Boolean).join("/") || undefined;
}

function safeSegment(segment: string): string {
  const plain = segment.replace(/\s+/g, " ").replace(/[<>:"|?*\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, "_");
  const [suffix = ""] = EXTENSION.exec(plain) ?? [];
  const stem = plain.slice(0, plain.length - suffix.length);
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(LONGEST_GIVEN_BYTES));
  // A leading dot hides a file or leads out of the folder, and Windows drops trailing dots and spaces.
  const trimmed = (stem.slice(0, read) + suffix).replace(/^[. ]+|[. ]+$/g, "");
  return trimmed.replace(WINDOWS_DEVICE, "$&_");
}
