import type { SitemapEntry } from "../entry.ts";
import { locationFault, MAX_URL } from "../values/location.ts";
import type { Source } from "../xml/element.ts";
import { toUrl } from "../xml/values.ts";

const MAX_LINE = 2 * MAX_URL;
// A spreadsheet quotes a line that has a comma in it.
const URL_LINE = /^("?)(https?:\/\/[^\s<>"]+)\1$/i;
// As in Google's parser, the directive may have extra letters (`Sitemaps:`), and may lack its colon if one word
// follows.
const SITEMAP_LINE = /^site[-_ ]?map(?:[\w-]*\s*:|\s+(?=\S+$))(.*)/is;
const ROBOTS_LINE = /^(?:user[-_ ]?agent|disallow|allow|site[-_ ]?map)(?:s?\s*:|\s+(?:[/*]|https?:)\S*$)/i;
// A byte order mark that was cut short or encoded twice survives decoding.
const LEADING_JUNK = /^[^!-~]+/;

/** Finds the entries of a text sitemap or a robots.txt, or finds that the document is markup. */
export class TextReader {
  format: "sitemap" | "robots" | "unknown";
  /** The first line that was not understood, while the format is unknown. */
  junk: string | undefined;
  /** Whether anything, even white space, came before the markup. */
  hasText = false;
  readonly #source: Source;
  readonly #emit: (entry: SitemapEntry) => void;
  #line = "";

  constructor(source: Source, emit: (entry: SitemapEntry) => void, isRobots: boolean) {
    this.#source = source;
    this.#emit = emit;
    this.format = isRobots ? "robots" : "unknown";
  }

  /** If markup starts in this chunk, gives the text from there on. */
  write(chunk: string): string | undefined {
    let at = 0;
    for (const { 0: mark, index } of chunk.matchAll(/[\r\n]+|</g)) {
      this.#add(chunk.slice(at, index));
      at = index + mark.length;
      this.hasText ||= mark !== "<";
      if (mark !== "<") this.#endLine();
      else if (this.format !== "unknown" || /^#/.test(this.#line)) this.#add(mark);
      else {
        this.junk ??= this.#line.trim() || undefined;
        return chunk.slice(index);
      }
    }
    this.#add(chunk.slice(at));
    return undefined;
  }

  /** The last line counts only if the document is known to be whole. */
  end(whole: boolean): void {
    if (whole) this.#endLine();
  }

  #add(text: string): void {
    this.hasText ||= text !== "" && text !== "\uFEFF";
    if (this.#line.length < MAX_LINE)
      this.#line = (this.#line ? this.#line + text : text.trimStart()).slice(0, MAX_LINE);
  }

  #endLine(): void {
    const line = this.#line.trim();
    this.#line = "";
    if (!line || line[0] === "#") return;
    const record = this.format === "sitemap" ? "" : line.replace(LEADING_JUNK, "").replace(/#.*/s, "").trimEnd();
    if (this.format === "unknown" && ROBOTS_LINE.test(record)) this.format = "robots";
    if (this.format === "robots") {
      this.#list("sitemap", SITEMAP_LINE.exec(record)?.[1]?.trim() ?? "");
      return;
    }
    const url = URL_LINE.exec(line)?.[2];
    if (url) {
      if (this.format === "unknown" && this.junk) this.#source.faults.lose(locationFault(this.junk), this.junk);
      this.format = "sitemap";
      this.#list("page", url);
    } else if (this.format === "unknown") this.junk ??= line;
    else this.#source.faults.lose(locationFault(line), line);
  }

  #list(kind: SitemapEntry["kind"], text: string): void {
    const loc = toUrl(text, this.#source, true);
    if (loc) this.#emit({ kind, loc });
  }
}
