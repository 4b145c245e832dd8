import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import type { Tree } from "./tree.ts";

/** A page or a response. A crawl's page fits as it is. */
export interface Source {
  /** Where it came from. Errors name it. */
  url?: string;
  body: Uint8Array | string;
  /** Only `content-type` is read, in any letter case. Default: none. */
  headers?: Record<string, string | string[] | undefined> | Headers;
}

/** A source's charset, with what has been derived from its body. */
export interface Decoded {
  body: Source["body"];
  text: string | undefined;
  encoding: string;
  /** By how the text was read. */
  trees: Map<string, Tree>;
}

// Browsers honour a <meta charset> after the 1,024 bytes of the standard's prescan, but every byte sniffed takes time.
const SNIFFED_BYTES = 8192;
// A hidden property, since what a WeakMap holds outlives V8's quick collections, and is copied by each.
const DECODED = Symbol("decoded");

// Not instanceof: a fetch library has a class of its own.
const isFetchHeaders = (headers: Source["headers"]): headers is Headers => typeof headers?.get === "function";

function contentType({ headers }: Source): string {
  if (isFetchHeaders(headers)) return headers.get("content-type") ?? "";
  const value =
    headers?.["content-type"] ??
    Object.entries(headers ?? {}).find(([name]) => name.toLowerCase() === "content-type")?.[1];
  return Array.isArray(value) ? value.join(", ") : (value ?? "");
}

function mediaType(source: Source): string | undefined {
  return /^\s*([\w.+-]+\/[\w.+-]+)/.exec(contentType(source))?.[1]?.toLowerCase();
}

function sniff(source: Source): string {
  const { body } = source;
  if (typeof body === "string") return "UTF-8";
  if (!ArrayBuffer.isView(body)) {
    throw new TypeError(`Cannot read ${nameOf(source)}: pass { url, body }, where body is a string or a Uint8Array`);
  }
  const label =
    normalizeEncoding(/;\s*charset\s*=\s*["']?([^\s"';,]+)/i.exec(contentType(source))?.[1] ?? "") ?? undefined;
  // Only a byte order mark outranks the header.
  return getEncoding(body, {
    transportLayerEncodingLabel: label,
    defaultEncoding: "UTF-8",
    maxBytes: label ? 4 : SNIFFED_BYTES,
  });
}

/** The same object for as long as the source keeps its body. */
export function decoded(source: Source): Decoded {
  let entry = (source as { [DECODED]?: Decoded })[DECODED];
  if (!entry || entry.body !== source.body) {
    entry = { body: source.body, text: undefined, encoding: sniff(source), trees: new Map() };
    Reflect.defineProperty(source, DECODED, { value: entry, configurable: true });
  }
  return entry;
}

/**
 * The charset that a browser would pick: from a byte order mark, the Content-Type header, a `<meta>` in the first 8 KiB
 * or an XML declaration. Default: UTF-8.
 *
 * ```ts
 * charsetOf(page); // "Shift_JIS"
 * ```
 */
export function charsetOf(source: Source): string {
  return decoded(source).encoding;
}

/**
 * The body as text, in the charset that `charsetOf` gives.
 *
 * ```ts
 * const data = JSON.parse(decode(page));
 * ```
 */
export function decode(source: Source): string {
  const entry = decoded(source);
  const { body, encoding } = entry;
  entry.text ??= typeof body === "string" ? body.replace(/^\uFEFF/, "") : legacyHookDecode(body, encoding);
  return entry.text;
}

/** Whether it is XML other than XHTML: by its content type or, without one, by its XML declaration. */
export function isXml(source: Source): boolean {
  const type = mediaType(source);
  if (type) return /[/+]xml$/.test(type) && type !== "application/xhtml+xml";
  const start = decode(source).slice(0, 1024);
  return /^\s*<\?xml\s/.test(start) && !/<(!doctype\s+)?html[\s>]/i.test(start);
}

/**
 * Whether it is HTML or XHTML: by its content type or, without one, by how it starts.
 *
 * ```ts
 * const title = isHtml(page) ? select(page).css("title").text() : undefined;
 * ```
 */
export function isHtml(source: Source): boolean {
  const type = mediaType(source);
  if (type) return type === "text/html" || type === "application/xhtml+xml";
  return /^\s*<[!?a-z]/i.test(decode(source)) && !isXml(source);
}

/** What an error calls the source. */
export function nameOf(source: Source): string {
  return source.url ?? "the document";
}

/** A copy that shares no memory with the page: a V8 slice would keep all of it alive. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}
