import { replaceInPieces } from "./escape.ts";

/** Lists and quotes deeper than this are written at this depth: each level adds to every line inside it. */
const DEEPEST = 9;

interface Container {
  /** What its first line starts with, until that is written. */
  marker: string | undefined;
  /** What its other lines start with. */
  indent: string;
}

/** Sets blocks of Markdown apart, inside the list items and quotes that are open. */
export class Blocks {
  readonly #written: string[] = [];
  readonly #open: Container[] = [];
  readonly #spend: (length: number) => void;
  #tooDeep = 0;
  /** How deep the last block was if it was a list item's text, which the next item may follow without a blank line. */
  #lastItemDepth = 0;
  #ruleOwed = false;

  constructor(spend: (length: number) => void) {
    this.#spend = spend;
  }

  /** Whether the next block is the first in a list item. */
  get startsItem(): boolean {
    const marker = this.#open.at(-1)?.marker;
    return marker !== undefined && marker !== "> ";
  }

  /** Opens a list item or a quote. Its marker is written only if something is written in it. */
  open(marker: string, indent: string): void {
    if (this.#open.length === DEEPEST) this.#tooDeep++;
    else this.#open.push({ marker, indent });
  }

  close(): void {
    if (this.#tooDeep > 0) this.#tooDeep--;
    else this.#open.pop();
  }

  /** Keeps the next block apart from the one before it, even if both are in list items. */
  setApart(): void {
    this.#lastItemDepth = 0;
  }

  /** Writes a rule, unless it would be the first or the last block, or in a list or a quote. */
  rule(): void {
    this.#ruleOwed = this.#written.length > 0 && this.#open.length === 0;
  }

  /** CommonMark 5.2: a list that starts inside an item's text, with no blank line, must start at 1. */
  #mayFollowItem(level: number): boolean {
    const marker = this.#open[level]?.marker;
    if (this.#lastItemDepth === 0 || marker === "> ") return false;
    return this.#lastItemDepth > level || marker === "- " || marker === "1. ";
  }

  write(block: string): void {
    if (!block) return;
    let kept = "";
    let first = "";
    let indent = "";
    const level = this.#open.findIndex(({ marker }) => marker !== undefined);
    const tight = level >= 0 && this.#mayFollowItem(level);
    let opens: string | undefined;
    for (const container of this.#open) {
      opens ??= container.marker;
      if (opens === undefined) kept += container.indent;
      first += container.marker ?? container.indent;
      indent += container.indent;
      container.marker = undefined;
    }
    if (this.#ruleOwed) this.#written.push("\n\n---");
    if (this.#written.length > 0) this.#written.push(tight ? "\n" : `\n${kept.trimEnd()}\n`);
    let lines = 1;
    if (indent) for (let at = block.indexOf("\n"); at >= 0; at = block.indexOf("\n", at + 1)) lines++;
    this.#spend(lines * indent.length);
    // A blank line needs no indent, but it would end a quote.
    const lineStart = indent.includes(">") ? /\n/g : /\n(?!\n)/g;
    this.#written.push(first, lines > 1 ? replaceInPieces(block, lineStart, `\n${indent}`) : block);
    this.#lastItemDepth = this.#open.at(-1)?.indent === "> " ? 0 : this.#open.length;
    this.#ruleOwed = false;
  }

  toString(): string {
    return this.#written.join("");
  }
}
