import { decode, type SitemapInput, TooLarge } from "../bytes/decode.ts";
import type { SitemapEntry, SitemapWarning } from "../entry.ts";
import { Faults, Unreadable } from "../faults.ts";
import { MAX_ENTRIES, MAX_FILE_BYTES, MAX_LOC_LENGTH } from "../protocol.ts";
import type { Source } from "../xml/element.ts";
import { Scanner } from "../xml/scanner.ts";
import { XmlReader } from "../xml/xml-reader.ts";
import { TextReader } from "./text-reader.ts";

/** The default size limit of a sitemap, after decompression. */
export const MAX_BYTES = 256 * 1024 * 1024;
/** How much of a robots.txt is read. */
export const ROBOTS_BYTES = 512 * 1024;

/** What a document turned out to be. Feeds and indexes count as sitemaps. */
export type Format = "sitemap" | "robots" | "html" | "unknown";

/** One reading of one document, whose format is decided by its content. */
export class SitemapDocument {
  readonly url: string;
  readonly #source: Source;
  readonly #text: TextReader;
  readonly #isRobots: boolean;
  #markup: { scanner: Scanner; reader: XmlReader } | undefined;
  readonly #entries: SitemapEntry[] = [];
  readonly #emit = (entry: SitemapEntry): void => {
    if (entry.loc.length > MAX_LOC_LENGTH)
      this.#source.faults.tolerate("lists a URL of 2,048 characters or more", entry.loc);
    this.#entries.push(entry);
    this.#count++;
  };
  #count = 0;
  #bytes = 0;
  /** A document that our own size limit has cut looks malformed, through no fault of its own. */
  #cutByLimit = false;
  /** Whether its bytes could not be read to the end. */
  broken = false;

  constructor(url: string, isRobots = false) {
    this.url = url;
    this.#isRobots = isRobots;
    this.#source = { base: url, faults: new Faults() };
    this.#text = new TextReader(this.#source, this.#emit, isRobots);
  }

  /** What the document is, going by what was read so far. */
  get format(): Format {
    return (this.#markup?.reader ?? this.#text).format;
  }

  /** What was wrong with it, once it has been read. */
  get warnings(): SitemapWarning[] {
    const { url, format } = this;
    if (format === "sitemap" || format === "robots" || this.broken) return this.#source.faults.warnings(url);
    return [{ url, message: `${url} ${this.#whyNoSitemap()}`, incomplete: true }];
  }

  /** How it breaks the protocol's limits and syntax, once it has been read, even where all of it was understood. */
  get violations(): string[] {
    if (this.format === "robots") return [];
    if (this.format !== "sitemap" && !this.broken) return [this.#whyNoSitemap()];
    const found = this.#cutByLimit ? [] : this.#source.faults.all();
    if (this.#count > MAX_ENTRIES) found.push(`lists ${this.#count.toLocaleString("en")} URLs; the limit is 50,000`);
    if (this.#bytes > MAX_FILE_BYTES) found.push("is over the limit of 50 MB, before compression");
    return found;
  }

  #whyNoSitemap(): string {
    if (this.format === "html") return "is not a sitemap: it is an HTML page";
    const isEmpty = !this.#markup && !this.#text.junk;
    return `is not a sitemap: it ${isEmpty ? "is empty" : "has no <urlset>, feed or list of URLs"}`;
  }

  /** Gives the entries of each chunk together. It throws only what `input` throws, after the entries before that. */
  async *read(input: SitemapInput, maxBytes: number): AsyncGenerator<SitemapEntry[]> {
    const { faults } = this.#source;
    try {
      // A robots.txt that fills its limit may have been cut there by whoever fetched it.
      for await (const text of decode(input, this.#isRobots ? ROBOTS_BYTES - 1 : maxBytes, faults)) {
        this.#bytes += Buffer.byteLength(text);
        this.#write(text);
        if (this.#entries.length > 0) yield this.#entries.splice(0);
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.broken = true;
      this.#cutByLimit = error instanceof TooLarge;
      faults.lose(this.#isRobots && this.#cutByLimit ? "was read only to its first 512 KiB" : error.message);
    }
    if (this.#markup) this.#markup.reader.end();
    else this.#text.end(!this.broken);
    if (this.#entries.length > 0) yield this.#entries.splice(0);
  }

  #write(text: string): void {
    const markup = this.#markup ? text : this.#text.write(text);
    if (markup === undefined) return;
    if (!this.#markup) {
      const reader = new XmlReader(this.#source, this.#emit);
      if (this.#text.hasText) reader.text(this.#text.junk ?? " ");
      this.#markup = { reader, scanner: new Scanner(reader) };
    }
    this.#markup.scanner.write(markup);
  }
}
