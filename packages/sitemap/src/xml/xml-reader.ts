import type { SitemapEntry } from "../entry.ts";
import { attributesOf, type Source } from "./element.ts";
import { fromFeed, withBase } from "./feeds.ts";
import { readPlainEntry } from "./plain-entry.ts";
import { RecordBuilder } from "./record-builder.ts";
import { fromSitemap } from "./records.ts";
import type { MarkupListener } from "./scanner.ts";

const ROOTS = new Set(["urlset", "sitemapindex", "rss", "rdf", "feed"]);
const NAMESPACE =
  /^https?:\/\/www\.(?:sitemaps\.org\/schemas\/sitemap\/0\.9|google\.com\/schemas\/sitemap\/0\.\d+)\/?$/;

/** Finds the entries of an XML sitemap, an index, or an RSS or Atom feed. */
export class XmlReader implements MarkupListener {
  format: "sitemap" | "html" | "unknown" = "unknown";
  readonly #emit: (entry: SitemapEntry) => void;
  readonly #builder: RecordBuilder;
  #source: Source;
  #root: string | undefined;
  #isFeed = false;
  #inHtml = false;
  #junk = false;
  #started = false;

  constructor(source: Source, emit: (entry: SitemapEntry) => void) {
    this.#source = source;
    this.#emit = emit;
    this.#builder = new RecordBuilder(source.faults);
  }

  shortcut(text: string, at: number): number {
    return this.#root && !this.#isFeed && !this.#builder.record
      ? readPlainEntry(text, at, this.#source, this.#emit)
      : 0;
  }

  open(tag: string, attributes: string): void {
    if (tag[0] === "!" || tag[0] === "?") {
      if (tag === "?xml" && this.#started) this.#source.faults.tolerate("has something before its XML declaration");
      this.#started = true;
      if (tag === "!entity") this.#source.declaresEntities = true;
      if (tag === "!doctype" && !this.#root && /^\s*html/i.test(attributes)) this.#outside("html", "html", "");
      return;
    }
    const name = tag.includes(":") ? tag.slice(tag.indexOf(":") + 1) : tag;
    const builder = this.#builder;
    if (!this.#root) this.#outside(tag, name, attributes);
    else if (builder.record) {
      if (tag === builder.record.tag) {
        this.#source.faults.note("has an entry that is not closed");
        this.#finish();
      }
      builder.open(tag, name, attributes);
    } else if (this.#isFeed ? name === "item" || name === "entry" : name === "url" || name === "sitemap") {
      if (!this.#isFeed && (name === "url") !== this.#root.endsWith("urlset"))
        this.#source.faults.tolerate("mixes the elements of a <urlset> and a <sitemapindex>");
      builder.open(tag, name, attributes);
    } else if (name === "loc") this.#source.faults.lose("has a <loc> outside any entry, which was left out");
  }

  close(tag: string): void {
    if (tag === this.#root) {
      this.#finish();
      this.#root = undefined;
    } else if (this.#builder.record) {
      if (this.#builder.close(tag)) this.#finish();
    } else if (tag === "html") this.#inHtml = false;
  }

  text(text: string): void {
    this.#started ||= text !== "";
    if (this.#builder.record) this.#builder.text(text);
    else if (!this.#root) this.#junk ||= text.trim() !== "";
    else if (!this.#isFeed && text.trim()) this.#source.faults.lose("has text outside any entry, which was left out");
  }

  stray(): void {
    if (this.#root) this.#source.faults.note("has a < that is not written as &lt;");
    if (this.#builder.record) this.#builder.spoil();
    else this.#junk ||= !this.#root;
  }

  end(): void {
    this.#finish();
    if (this.#root) this.#source.faults.lose("is cut short, so entries may be missing");
    else if (this.#junk && this.format === "sitemap") this.#source.faults.note("has junk after its end");
  }

  #outside(tag: string, name: string, attributes: string): void {
    // A page that shows a sitemap as an example is not one.
    this.#inHtml ||= name === "html";
    if (this.#inHtml || !ROOTS.has(name)) {
      this.#junk = true;
      if (this.format === "unknown" && /^(?:html|head|title|body|div|h1|p|a)$/.test(tag)) this.format = "html";
      return;
    }
    if (this.#junk) this.#source.faults.note("has junk before its root element");
    this.#junk = false;
    this.#root = tag;
    this.format = "sitemap";
    this.#isFeed = name !== "urlset" && name !== "sitemapindex";
    if (this.#isFeed) this.#source = withBase(attributes, this.#source);
    else {
      const namespace = attributesOf(attributes).get(tag === name ? "xmlns" : `xmlns:${tag.split(":")[0]}`);
      if (!NAMESPACE.test(namespace ?? "")) this.#source.faults.note("lacks the sitemap namespace, but was read");
    }
  }

  #finish(): void {
    const record = this.#builder.take();
    const entry = record && (this.#isFeed ? fromFeed : fromSitemap)(record, this.#source);
    if (entry) this.#emit(entry);
  }
}
