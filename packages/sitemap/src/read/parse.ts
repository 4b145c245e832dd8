import type { SitemapInput } from "../bytes/decode.ts";
import type { SitemapEntry, SitemapWarning } from "../entry.ts";
import { emitWarning } from "../faults.ts";
import { checkLimits } from "../options.ts";
import { MAX_BYTES, SitemapDocument } from "./document.ts";

/** The options of `parseSitemap`. */
export interface ParseSitemapOptions {
  /** Where the document came from: named in warnings, and the base of relative URLs. Default: none. */
  url?: string | URL;
  /** Hears of each kind of damage once, when the document has been read. Default: `process.emitWarning`. */
  onWarning?: (warning: SitemapWarning) => void;
  /** The size, after decompression, past which the rest is left unread with a warning. Default: 256 MiB. */
  maxBytes?: number;
}

/**
 * Streams the entries of one document: an XML or text sitemap, an index, an RSS or Atom feed or a robots.txt, gzipped
 * or not. A damaged one warns and yields what is sound. An error of the input stream is passed on.
 *
 * ```ts
 * for await (const entry of parseSitemap(createReadStream("sitemap.xml.gz"))) console.log(entry.kind, entry.loc);
 * ```
 */
export async function* parseSitemap(
  input: SitemapInput,
  options: ParseSitemapOptions = {},
): AsyncGenerator<SitemapEntry> {
  const { url = "The document", onWarning = emitWarning, maxBytes = MAX_BYTES } = options;
  checkLimits({ maxBytes });
  if (typeof input !== "string" && !ArrayBuffer.isView(input) && !(Symbol.asyncIterator in Object(input))) {
    throw new TypeError("parseSitemap takes a string, a Uint8Array, or a stream such as response.body");
  }
  // Warnings, and relative URLs, would repeat a user name and password.
  const document = new SitemapDocument(String(url).replace(/^(https?:\/\/)[^/?#]*@/i, "$1"));
  for await (const entries of document.read(input, maxBytes)) for (const entry of entries) yield entry;
  for (const warning of document.warnings) onWarning(warning);
}
