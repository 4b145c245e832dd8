import type { Node } from "../node.ts";
import { BLOCKS, HEADINGS } from "../tags.ts";
import { outermost, textIn, type Visitor, walk } from "../walk.ts";
import { Blocks } from "./blocks.ts";
import { codeBlock } from "./code.ts";
import { escapeAddress, escapeLineStart, escapeText, replaceInPieces } from "./escape.ts";
import { imageAddress } from "./images.ts";
import { Inline, Style, tidy } from "./inline.ts";
import { gridOf, tableBlock } from "./table.ts";

/** What the writer needs from the page. */
export interface Page {
  /** A link's absolute address, or `undefined` if it is not one to follow. */
  resolve(value: string): string | undefined;
  /** Hears of Markdown that can outgrow the markup it comes from, and throws when there is too much. */
  spend(length: number): void;
}

const STYLES: ReadonlyMap<string, Style> = new Map([
  ...["em", "i"].map((name) => [name, Style.Emphasis] as const),
  ...["strong", "b"].map((name) => [name, Style.Strong] as const),
  ...["del", "s", "strike"].map((name) => [name, Style.Struck] as const),
  ...["code", "kbd", "samp", "tt"].map((name) => [name, Style.Code] as const),
]);
/** A heading with more text than this is one whose end tag is missing. */
const LONGEST_HEADING = 400;

/** Writes elements as Markdown. */
export class Writer implements Visitor {
  readonly #page: Page;
  readonly #blocks: Blocks;
  readonly #inline = new Inline();
  /** What to do when each open element ends. */
  readonly #endings: ((() => void) | undefined)[] = [];
  #style = 0;
  /** The next item's number in the innermost list, if that is an ordered one. */
  #number: number | undefined;
  /** What all must be written on one line of, if anything. */
  #line: "heading" | "cell" | undefined;
  #lastImage: string | undefined;

  constructor(page: Page) {
    this.#page = page;
    this.#blocks = new Blocks(page.spend);
  }

  write(root: Node): void {
    walk(root, this);
    this.#endBlock();
  }

  paragraph(text: string, style = 0): void {
    this.#endBlock();
    this.#inline.text(text, style);
    this.#endBlock();
  }

  toString(): string {
    return this.#blocks.toString();
  }

  text(text: string): void {
    this.#inline.text(text, this.#style);
  }

  enter(node: Node): boolean {
    const isBlock = BLOCKS.has(node.name);
    if (isBlock) this.#endBlock();
    if (node.label !== undefined) this.paragraph(node.label, Style.Strong);
    if (this.#writeWhole(node)) return false;
    this.#endings.push(isBlock ? this.#openBlock(node) : this.#openInline(node));
    return true;
  }

  leave(node: Node): void {
    const ending = this.#endings.pop();
    if (BLOCKS.has(node.name) && !(ending && HEADINGS.has(node.name))) this.#endBlock();
    ending?.();
  }

  #endBlock(): void {
    if (this.#line === "heading") this.#inline.space();
    else if (this.#line === "cell") this.#inline.breakLine();
    else {
      const text = this.#inline.take();
      if (text) this.#blocks.write(text.split("\n").map(escapeLineStart).join("  \n"));
    }
  }

  /** Writes an element whose content is not written piece by piece, and tells whether it is one. */
  #writeWhole(node: Node): boolean {
    switch (node.name) {
      case "br":
        if (this.#line === "heading") this.#inline.space();
        else if (this.#inline.breakLine()) this.#endBlock();
        return true;
      case "hr":
        if (!this.#line) this.#blocks.rule();
        return true;
      case "img":
        this.#writeImage(node);
        return true;
      case "input":
        if (node.attributes.type === "checkbox" && node.parent?.name === "li") {
          this.#inline.add(node.attributes.checked === undefined ? "[ ]" : "[x]", Style.Markup);
          this.#inline.space();
        }
        return true;
      case "math":
        this.#inline.text(texOf(node), this.#style | Style.Code);
        return true;
      case "pre":
        return !this.#line && this.#writeBlock(codeBlock(node));
      case "table":
        return !this.#line && this.#writeTable(node);
      default:
        return false;
    }
  }

  #writeBlock(block: string): true {
    if (block) this.#blocks.write(block);
    return true;
  }

  #writeImage(image: Node): void {
    const written = imageAddress(image);
    const address = written && this.#page.resolve(written);
    // A lazy image is often followed by a copy for browsers without scripts.
    if (!address || (address === this.#lastImage && image.parent?.name === "noscript")) return;
    this.#lastImage = address;
    const alt = escapeText(tidy(image.attributes.alt ?? "").trim());
    this.#inline.add(`![${alt}](${escapeAddress(address)})`, (this.#style & ~Style.Code) | Style.Markup);
  }

  #writeTable(table: Node): boolean {
    const grid = gridOf(table);
    if (!grid) return false;
    for (const caption of outermost(table, ({ name }) => name === "caption")) walk(caption, this);
    this.#line = "cell";
    const block = tableBlock(grid, (cell) => {
      walk(cell, this);
      return replaceInPieces(replaceInPieces(this.#inline.take(), /\|/g, "\\|"), /\n/g, "<br>");
    });
    this.#line = undefined;
    this.#writeBlock(block);
    this.#blocks.setApart();
    return true;
  }

  #openBlock(node: Node): (() => void) | undefined {
    const { name, attributes } = node;
    if (this.#line) return undefined;
    if (HEADINGS.has(name)) return node.length > LONGEST_HEADING ? undefined : this.#openHeading(Number(name[1]));
    if (name === "ul" || name === "ol") {
      const outer = this.#number;
      this.#number = name === "ol" ? numberIn(attributes.start, 1) : undefined;
      // Only a list that starts at 1 may follow a paragraph without a blank line.
      if ((this.#number ?? 1) !== 1) this.#blocks.setApart();
      return () => {
        this.#number = outer;
      };
    }
    if (name === "blockquote") this.#blocks.open("> ", "> ");
    else if (name === "li") {
      const marker = this.#number === undefined ? "- " : `${this.#number++}. `;
      this.#blocks.open(marker, " ".repeat(marker.length));
    } else return undefined;
    return () => this.#blocks.close();
  }

  #openHeading(level: number): () => void {
    const outer = this.#style;
    this.#line = "heading";
    return () => {
      this.#line = undefined;
      this.#style = outer;
      const text = this.#inline.take();
      if (text) this.#blocks.write(`${"#".repeat(level)} ${text.replace(/(^| )(#+)$/, "$1\\$2")}`);
    };
  }

  #openInline(node: Node): (() => void) | undefined {
    const outer = this.#style;
    const style = STYLES.get(node.name);
    if (style) {
      // Markdown has no emphasis inside code, and a heading is strong already.
      if (outer & Style.Code || (style === Style.Strong && this.#line === "heading")) return undefined;
      this.#style |= style;
      return () => {
        this.#style = outer;
      };
    }
    switch (node.name) {
      case "a": {
        const address = node.attributes.href === undefined ? undefined : this.#page.resolve(node.attributes.href);
        if (!address) return undefined;
        this.#inline.openLink(escapeAddress(address), outer);
        return () => this.#inline.closeLink();
      }
      case "sup":
        // Without a sign, ten to the sixth would read as 106.
        if (node.linked === 0 && /^[-−+]?\d+$|^[a-z]$/.test(String(node.children[0]))) this.text("^");
        return undefined;
      case "q":
        this.text("“");
        return () => this.text("”");
      case "label":
      case "button":
        this.#inline.space();
        return () => this.#inline.space();
      default:
        return undefined;
    }
  }
}

function numberIn(value: string | undefined, fallback: number): number {
  return /^\d{1,8}$/.test(value ?? "") ? Number(value) : fallback;
}

/** A formula's TeX source if the page gives it, or else its characters. */
function texOf(math: Node): string {
  const [source] = outermost(math, ({ attributes }) => attributes.encoding === "application/x-tex");
  return math.attributes.alttext ?? textIn(source ?? math);
}
