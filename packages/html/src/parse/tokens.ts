import { RAW_TEXT_ENDS } from "./nesting.ts";
import { Char, endsName, isSpace, scanAttributes } from "./tags.ts";

/** What a document knows about a tag name. It is worked out once, however many elements have the name. */
export class Tag {
  readonly rawTextEnd: RegExp | undefined;

  constructor(
    readonly name: string,
    xml: boolean,
  ) {
    this.rawTextEnd = xml ? undefined : RAW_TEXT_ENDS.get(name);
  }
}

/** Character references such as `&amp;` are decoded in `text`, and left alone in `verbatim` text, such as a script's. */
export type Content = "text" | "verbatim" | "comment";

/** Receives a document's tokens as offsets into its markup. A start tag's offsets enclose its attributes. */
export interface TokenListener<T extends Tag> {
  /** Gives one object for each name, which in HTML is in lower case. */
  tag(name: string): T;
  startTag(tag: T, start: number, end: number, selfClosing: boolean): void;
  endTag(tag: T): void;
  content(type: Content, start: number, end: number): void;
}

/** Markup other than tags. The first group is its opening and the second its content. */
type Form = readonly [pattern: RegExp, type?: Content];

const HTML_FORMS: readonly Form[] = [
  [/(<!--)(?:-?>|(.*?)(?:--!?>|(?:--!|--?)?$))/sy, "comment"],
  [/(<!)(\[CDATA\[.*?(?:\]\](?=>)|$))>?/sy, "comment"],
  [/<!doctype[^>]*>?|<\/>/iy],
  [/(<!|<\/(?!$)|<(?=\?))([^>]*)>?/y, "comment"],
];
const XML_FORMS: readonly Form[] = [
  [/(<!--)(.*?)(?:--!?>|$)/sy, "comment"],
  [/(<!\[CDATA\[)(.*?)(?:\]\]>|$)/sy, "verbatim"],
  [/<\?.*?(?:\?>|$)|<![^>]*>?/sy],
  [/(<\/[\t\n\f ]*(?=\/))([^>]*)>?/y, "comment"],
];

/** Splits markup into tokens, a step at a time. It jumps over text and values, and copies nothing. */
export class Tokenizer<T extends Tag> {
  /** How far it has read. */
  offset = 0;
  /** A cache of tags, by a hash of the written name. A hit saves making a string for the name. */
  readonly #recent = new Array<{ written: string; tag: T } | undefined>(256);

  constructor(
    readonly markup: string,
    readonly xml: boolean,
    readonly listener: TokenListener<T>,
  ) {}

  /** Reads a token, or gives false if there is none left. */
  step(): boolean {
    const { offset, markup } = this;
    if (offset >= markup.length) return false;
    if (markup.charCodeAt(offset) === Char.Less && offset + 1 < markup.length && this.#readMarkup()) return true;
    const next = markup.indexOf("<", offset + 1);
    this.offset = next < 0 ? markup.length : next;
    this.listener.content("text", offset, this.offset);
    return true;
  }

  #startsName(code: number): boolean {
    return this.xml ? !endsName(code) : (code | 32) >= 97 && (code | 32) <= 122;
  }

  #readMarkup(): boolean {
    const { offset, markup } = this;
    const code = markup.charCodeAt(offset + 1);
    if (code === Char.Slash) {
      let at = offset + 2;
      while (this.xml && isSpace(markup.charCodeAt(at))) at++;
      if (at >= markup.length || !this.#startsName(markup.charCodeAt(at))) return this.#readForm();
      this.#readEndTag(at);
    } else if (code === Char.Bang || code === Char.Question) return this.#readForm();
    else if (this.#startsName(code)) this.#readStartTag(offset + 1);
    else return false;
    return true;
  }

  #readName(start: number): T {
    const { markup } = this;
    let hash = 0;
    let end = start;
    for (; end < markup.length; end++) {
      const code = markup.charCodeAt(end);
      if (code <= Char.Greater && endsName(code)) break;
      hash = (hash * 37 + code) & 255;
    }
    this.offset = end;
    const recent = this.#recent[hash];
    if (recent && recent.written.length === end - start) {
      let at = start;
      while (at < end && markup.charCodeAt(at) === recent.written.charCodeAt(at - start)) at++;
      if (at === end) return recent.tag;
    }
    const name = markup.slice(start, end);
    const tag = this.listener.tag(this.xml ? name : name.toLowerCase());
    this.#recent[hash] = { written: name, tag };
    return tag;
  }

  #readStartTag(nameStart: number): void {
    const { markup } = this;
    const tag = this.#readName(nameStart);
    const start = this.offset;
    const end = scanAttributes(markup, start, this.xml);
    this.offset = Math.abs(end) || markup.length;
    if (end === 0) return;
    this.listener.startTag(tag, start, this.offset, end < 0);
    if (end < 0 || !tag.rawTextEnd) return;
    tag.rawTextEnd.lastIndex = end;
    this.offset = tag.rawTextEnd.exec(markup)?.index ?? markup.length;
    this.listener.content(tag.name === "title" || tag.name === "textarea" ? "text" : "verbatim", end, this.offset);
  }

  #readEndTag(nameStart: number): void {
    const { markup } = this;
    const tag = this.#readName(nameStart);
    let at = this.offset;
    while (at < markup.length && markup.charCodeAt(at) !== Char.Greater) at++;
    this.offset = at + 1;
    if (at < markup.length) this.listener.endTag(tag);
  }

  #readForm(): boolean {
    for (const [pattern, type] of this.xml ? XML_FORMS : HTML_FORMS) {
      pattern.lastIndex = this.offset;
      const [whole, opening = "", content = ""] = pattern.exec(this.markup) ?? [];
      if (whole === undefined) continue;
      const start = this.offset + opening.length;
      this.offset += whole.length;
      if (type) this.listener.content(type, start, start + content.length);
      return true;
    }
    return false;
  }
}
