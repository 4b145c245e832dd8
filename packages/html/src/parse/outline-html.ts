import { decodeHTML } from "entities/decode";
import { HEAD_CONTENT } from "./nesting.ts";
import { type ElementTag, type Extend, Outline } from "./outline.ts";
import type { Content } from "./tokens.ts";

/** Adds the tags that HTML lets a page leave out. Whatever follows `</body>` stays in the body, as in a browser. */
export class HtmlOutline extends Outline {
  readonly #markup: string;
  #inBody = false;

  constructor(markup: string, extend: Extend) {
    super(false, false, extend);
    this.#markup = markup;
  }

  override startTag(tag: ElementTag, start: number, end: number, selfClosing: boolean): void {
    const { name } = tag;
    this.#openHtml();
    if (tag.isFrame) {
      if (name !== "head" && tag.open) {
        this.extend(tag.open, "element", start, end);
        return;
      }
      if (name === "body") this.closeTo(1);
      else if (this.innermost.depth > 1) return;
    }
    while (this.innermost.tag?.endedBy?.has(name)) this.closeTo(this.innermost.depth - 1);
    if (this.innermost.depth === 1) {
      if (name === "body") this.#inBody = true;
      else if (HEAD_CONTENT.has(name)) this.open(this.tag("head"));
      else if (name !== "head" && name !== "frameset" && name !== "noframes") this.#openBody();
    }
    super.startTag(tag, start, end, tag.isVoid || (selfClosing && name !== "body"));
  }

  override endTag(tag: ElementTag): void {
    if (!tag.isFrame || tag.name === "head") super.endTag(tag);
  }

  override content(type: Content, start: number, end: number): void {
    const { depth, tag } = this.innermost;
    const outside = !this.#inBody && type !== "comment" && (depth < 2 || tag?.name === "head");
    if (outside && /[^\t\n\f ]/.test(decodeHTML(this.#markup.slice(start, end)))) {
      this.#openHtml();
      this.closeTo(1);
      this.#openBody();
    }
    super.content(type, start, end);
  }

  override end(): void {
    this.#openHtml();
    super.end();
  }

  #openHtml(): void {
    if (this.innermost.depth === 0) this.open(this.tag("html"));
  }

  #openBody(): void {
    this.#inBody = true;
    this.open(this.tag("body"));
  }
}
