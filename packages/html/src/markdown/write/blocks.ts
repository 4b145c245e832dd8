import { replaceInPieces } from "./escape.ts";

/** Lists and quotes deeper than this are written at this depth: each level adds to every line inside it. */
const DEEPEST = 9;

/** A quote, or a list item. An item with no number has a bullet, and its text may start with a label. */
interface Opening {
  isQuote?: boolean;
  number?: number;
  label?: string;
}

interface Container extends Opening {
  /** What its first line starts with, until that is written. */
  marker: string | undefined;
  /** What its other lines start with. */
  indent: string;
}

/** Joins blocks of Markdown, with the blank lines, markers and indents of the list items and quotes that are open. */
export class Blocks {
  readonly #written: string[] = [];
  readonly #open: Container[] = [];
  readonly #spend: (length: number) => void;
  /** For each depth, the marker that would continue the last block's numbered list there, such as `3. `. */
  #nextMarkers: (string | undefined)[] = [];
  #tooDeep = 0;
  /**
   * The depth of the last block if it was in a list item, or else 0. The next item may then follow it without a blank
   * line.
   */
  #lastItemDepth = 0;
  #rulePending = false;

  constructor(spend: (length: number) => void) {
    this.#spend = spend;
  }

  /** Whether the next block is the first in a list item. */
  get startsItem(): boolean {
    const container = this.#open.at(-1);
    return container?.marker !== undefined && !container.isQuote && !container.label;
  }

  /** Opens a list item or a quote. Its marker is written only if something is written in it. */
  open({ isQuote, number, label }: Opening): void {
    const marker = isQuote ? "> " : number === undefined ? "- " : `${number}. `;
    if (this.#open.length === DEEPEST) this.#tooDeep++;
    else this.#open.push({ isQuote, number, label, marker, indent: isQuote ? marker : " ".repeat(marker.length) });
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
    this.#rulePending = this.#written.length > 0 && this.#open.length === 0;
  }

  /** Writes a block. An item's label shares a line only with a paragraph. */
  write(block: string, isParagraph = false): void {
    if (!block) return;
    let text = block;
    for (const [level, container] of this.#open.entries()) {
      const { label } = container;
      if (!label) continue;
      container.label = undefined;
      if (isParagraph && level === this.#open.length - 1) text = `${label} ${block}`;
      else this.#writeIn(this.#open.slice(0, level + 1), label);
    }
    this.#writeIn(this.#open, text);
  }

  toString(): string {
    return this.#written.join("");
  }

  /** CommonMark 5.2: a list that starts inside an item's text, with no blank line, must start at 1. */
  #mayFollowItem(opening: readonly Container[], level: number): boolean {
    if (this.#lastItemDepth === 0 || opening[0]?.isQuote) return false;
    return this.#lastItemDepth > level || opening.every(({ number = 1 }) => number === 1);
  }

  /** CommonMark 5.3: only a list's first number counts, and a change between `.` and `)` starts a new list. */
  #keepNumber(item: Container, level: number): void {
    const nextMarker = this.#rulePending ? undefined : this.#nextMarkers[level];
    if (item.number === undefined || nextMarker === undefined) return;
    if (Number.parseInt(nextMarker, 10) === item.number) item.marker = nextMarker;
    else {
      item.marker = `${item.number}${nextMarker.includes(".") ? ")" : "."} `;
      this.setApart();
    }
  }

  #writeIn(containers: readonly Container[], block: string): void {
    const level = containers.findIndex(({ marker }) => marker !== undefined);
    if (level >= 0) this.#keepNumber(containers[level] as Container, level);
    const tight = level >= 0 && this.#mayFollowItem(containers.slice(level), level);
    let kept = "";
    let first = "";
    let indent = "";
    this.#nextMarkers.length = containers.length;
    for (const [depth, container] of containers.entries()) {
      const { marker, number } = container;
      if (marker === undefined) kept += container.indent;
      else this.#nextMarkers[depth] = number === undefined ? undefined : `${number + 1}${marker.slice(-2)}`;
      first += marker ?? container.indent;
      indent += container.indent;
      container.marker = undefined;
    }
    if (this.#rulePending) this.#written.push("\n\n---");
    if (this.#written.length > 0) this.#written.push(tight ? "\n" : `\n${kept.trimEnd()}\n`);
    let lines = 1;
    if (indent) for (let at = block.indexOf("\n"); at >= 0; at = block.indexOf("\n", at + 1)) lines++;
    this.#spend(lines * indent.length);
    // A blank line needs no indent, but it would end a quote.
    const lineStart = indent.includes(">") ? /\n/g : /\n(?!\n)/g;
    this.#written.push(first, lines > 1 ? replaceInPieces(block, lineStart, `\n${indent}`) : block);
    this.#lastItemDepth = containers.at(-1)?.isQuote ? 0 : containers.length;
    this.#rulePending = false;
  }
}
