import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { getEncoding } from "encoding-sniffer/sniffer";

/**
 * `"source"` nests elements much as they are written, as Scrapy does, and reads only as far as is asked. `"browser"`
 * builds the tree that a browser's inspector shows, with `<tbody>` added and misplaced elements moved.
 */
export type Parser = "source" | "browser";

/** A page or a response. A crawl's page fits as it is. */
export interface Source {
  /** Where it came from. Errors name it. */
  url?: string;
  body: Uint8Array | string;
  /** Only `content-type` and `content-language` are read, in any letter case. Default: none. */
  headers?: Record<string, string | string[] | undefined> | Headers;
  /** Overrides the charset that the headers or the markup name, though not a byte order mark. Default: none. */
  charset?: string;
  /** How its HTML is nested. Default: `"source"`. */
  parser?: Parser;
  /** The JSON that its scripts fetched. `::json` with no selector then reads these, and not the body. Default: none. */
  captured?: readonly { text: string }[];
}

/** A source's charset, with what has been derived from its body. */
interface Decoded {
  body: Source["body"];
  charset: Source["charset"];
  text: string | undefined;
  encoding: string;
  /** Its parsed trees, keyed by parser and options. */
  trees: Map<string, unknown>;
}

const SNIFFED_BYTES = 8192;
// Browsers honour a <meta charset> anywhere in the head, long after the 1,024 bytes of the standard's prescan.
const SNIFFED_HTML_BYTES = 2 ** 20;
// A hidden property and not a WeakMap, whose values survive V8's minor garbage collections and are copied by each.
const DECODED = Symbol("decoded");

// Not instanceof: a fetch library has a class of its own.
const isFetchHeaders = (headers: Source["headers"]): headers is Headers => typeof headers?.get === "function";

/** A header's value, by its name in lower case; or `""`. */
export function headerOf({ headers }: Source, name: string): string {
  if (isFetchHeaders(headers)) return headers.get(name) ?? "";
  const value = headers?.[name] ?? Object.entries(headers ?? {}).find(([key]) => key.toLowerCase() === name)?.[1];
  return Array.isArray(value) ? value.join(", ") : (value ?? "");
}

const contentType = (source: Source): string => headerOf(source, "content-type");

function mediaType(source: Source): string | undefined {
  return /^\s*([\w.+-]+\/[\w.+-]+)/.exec(contentType(source))?.[1]?.toLowerCase();
}

function chosenCharset({ charset }: Source): string | undefined {
  if (!charset) return undefined;
  const name = normalizeEncoding(charset);
  if (name && name !== "replacement") return name;
  throw new RangeError(`"${charset}" is not a charset that browsers know, such as utf-8, windows-1252 or shift_jis`);
}

function sniff(source: Source): string {
  const { body } = source;
  const chosen = chosenCharset(source);
  if (typeof body === "string") return "UTF-8";
  if (!ArrayBuffer.isView(body)) {
    throw new TypeError(`Cannot read ${nameOf(source)}: pass { url, body }, where body is a string or a Uint8Array`);
  }
  const label =
    chosen ?? normalizeEncoding(/;\s*charset\s*=\s*["']?([^\s"';,]+)/i.exec(contentType(source))?.[1] ?? "");
  // Only a byte order mark outranks a label.
  const maxBytes = label ? 4 : /html|^$/.test(mediaType(source) ?? "") ? SNIFFED_HTML_BYTES : SNIFFED_BYTES;
  return getEncoding(body, { transportLayerEncodingLabel: label ?? undefined, defaultEncoding: "UTF-8", maxBytes });
}

/** A source's cache entry. It is replaced if the source's body or charset changes. */
export function decoded(source: Source): Decoded {
  let entry = (source as { [DECODED]?: Decoded })[DECODED];
  if (!entry || entry.body !== source.body || entry.charset !== source.charset) {
    entry = { body: source.body, charset: source.charset, text: undefined, encoding: sniff(source), trees: new Map() };
    Reflect.defineProperty(source, DECODED, { value: entry, configurable: true });
  }
  return entry;
}

/**
 * The charset that a browser would pick: from a byte order mark, the source's `charset`, the Content-Type header, a
 * `<meta>` in the first MiB or an XML declaration. Default: UTF-8.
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
