import { Blocks } from "./blocks.ts";
import { escapeLineStart } from "./escape.ts";
import { Inline } from "./inline.ts";

/** What writing needs from the page. */
export interface Page {
  /** A link's absolute address, or `undefined` if it is not one to follow. */
  resolve(value: string): string | undefined;
  /** Hears of Markdown that can outgrow the markup it comes from, and throws when there is too much. */
  spend(length: number): void;
}

/** The Markdown so far, and what the open elements ask of the text that comes next. */
export class Output {
  readonly blocks: Blocks;
  readonly inline = new Inline();
  style = 0;
  /** The next item's number in the innermost list, if that is an ordered one. */
  number: number | undefined = undefined;
  /** What all must be written on one line of, if anything. */
  line: "heading" | "cell" | undefined = undefined;
  lastImage: string | undefined = undefined;

  constructor(readonly page: Page) {
    this.blocks = new Blocks(page.spend);
  }

  text(text: string): void {
    this.inline.text(text, this.style);
  }

  paragraph(text: string, style = 0): void {
    this.endBlock();
    this.inline.text(text, style);
    this.endBlock();
  }

  endBlock(): void {
    if (this.line === "heading") this.inline.space();
    else if (this.line === "cell") this.inline.breakLine();
    else if (!this.inline.isEmpty) this.blocks.write(this.inline.take().split("\n").map(escapeLineStart).join("  \n"));
  }
}
