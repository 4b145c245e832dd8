import { Blocks } from "./blocks.ts";
import { escapeLineStart } from "./escape.ts";
import { Inline } from "./inline.ts";

/** What writing needs from the page. */
export interface Page {
  /** A link's absolute address, or `undefined` if it is not one to follow. */
  resolve(value: string): string | undefined;
  /** Counts the characters of addresses and indents, and throws when they pass the limit. */
  spend(length: number): void;
}

/** A heading of the Markdown. */
export interface Heading {
  /** Its words, without markup. */
  text: string;
  /** From 1 to 6. */
  level: number;
  /** The id that takes a browser to it, as the page writes it, or `null` if the page has none. */
  anchor: string | null;
}

export interface WriteOptions {
  /** With `false`, a link gives only its words, and images are left out. Default: true. */
  links?: boolean;
  /** Called for each heading that is written, in order. Default: none. */
  onHeading?: (heading: Heading) => void;
}

/** What to do when an element ends. */
export type Ending = () => void;

/** The Markdown so far, and what the open elements ask of the text that comes next. */
export class Output {
  readonly blocks: Blocks;
  readonly inline = new Inline();
  style = 0;
  /** How the innermost list counts, if it is an ordered one. */
  numbering: { next: number; step: number; type: string } | undefined = undefined;
  /** Whether a newline in the text breaks the line, as it does with `white-space: pre-wrap`. */
  keepsLines = false;
  /** Set inside a heading or a table cell, whose content must all be on one line. */
  line: "heading" | "cell" | undefined = undefined;
  lastImage: string | undefined = undefined;

  constructor(
    readonly page: Page,
    readonly options: WriteOptions,
  ) {
    this.blocks = new Blocks(page.spend);
  }

  text(text: string): void {
    if (!this.keepsLines) this.inline.text(text, this.style);
    else
      for (const [index, line] of text.split("\n").entries()) {
        if (index > 0) this.breakLine();
        this.inline.text(line, this.style);
      }
  }

  /** Two breaks in a row end the paragraph. */
  breakLine(): void {
    if (this.line === "heading") this.inline.space();
    else if (this.inline.breakLine()) this.endBlock();
  }

  paragraph(text: string, style = 0): void {
    this.endBlock();
    this.inline.text(text, style);
    this.endBlock();
  }

  endBlock(): void {
    if (this.line === "heading") this.inline.space();
    else if (this.line === "cell") this.inline.breakLine();
    else if (!this.inline.isEmpty)
      this.blocks.write(this.inline.take().split("\n").map(escapeLineStart).join("  \n"), true);
  }
}
