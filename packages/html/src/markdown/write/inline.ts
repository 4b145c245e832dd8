import { replaceInPieces } from "./escape.ts";
import { MARKS, type Run, render, Style } from "./runs.ts";

const UNTIDY_SPACE = /\s{2,}|[^\S ]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a reader sees none of them, and a terminal would obey them
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]/g;

const STARTS_WORD = /^[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\d]/u;

const wordsIn = ({ text, style, inner }: Run): string =>
  style & Style.Markup ? (inner?.map(wordsIn).join("") ?? "") : text;

export const tidy = (text: string): string => replaceInPieces(replaceInPieces(text, INVISIBLE, ""), UNTIDY_SPACE, " ");

/** The text of one block, as it is gathered. White space is collapsed as a browser collapses it. */
export class Inline {
  /** Whether the text is in a table's cell. */
  inCell = false;
  #runs: Run[] = [];
  /** What to write before the next word: nothing, a space or a line break. */
  #gap = "";
  #wordEnded = false;
  #link: { address: string; style: number; start: number | undefined } | undefined;

  get isEmpty(): boolean {
    return this.#runs.length === 0;
  }

  /** The last characters of the text so far, or nothing if it ends in a space or a line break. */
  get ending(): string {
    return this.#gap
      ? ""
      : this.#runs
          .slice(-2)
          .map((run) => wordsIn(run).slice(-2))
          .join("");
  }

  /** The text so far, without markup. */
  get words(): string {
    return tidy(this.#runs.map(wordsIn).join("")).trim();
  }

  text(written: string, style: number): void {
    const text = tidy(written);
    const words = text.trim();
    if (text.startsWith(" ")) this.space();
    if (!words) return;
    this.add(words, style);
    if (text.endsWith(" ")) this.space();
  }

  add(text: string, style: number): void {
    const last = this.#runs.at(-1);
    if (this.#wordEnded && STARTS_WORD.test(text)) this.space();
    this.#wordEnded = false;
    if (last && this.#gap) {
      // A space is emphasised only if the text on both sides has the same emphasis, since a `*` beside a space is not
      // markup.
      const next = this.#link && this.#link.start === undefined ? this.#link.style : style;
      const shared = last.style & next & ((last.style ^ next) & MARKS ? Style.Code : ~Style.Markup);
      this.#runs.push({ text: this.#gap, style: this.#gap === " " ? shared : Style.Markup });
    }
    this.#gap = "";
    if (this.#link) this.#link.start ??= this.#runs.length;
    this.#runs.push({ text, style });
  }

  space(): void {
    this.#gap ||= " ";
  }

  /** Keeps a letter or a digit that comes next apart from the text so far. */
  endWord(): void {
    this.#wordEnded = true;
  }

  /** Breaks the line, and tells whether it was broken already. */
  breakLine(): boolean {
    const twice = this.#gap === "\n";
    this.#gap = this.#link?.start === undefined ? "\n" : " ";
    return twice;
  }

  openLink(address: string, style: number): void {
    this.closeLink();
    this.#link = { address, style: style & MARKS, start: undefined };
  }

  closeLink(): void {
    this.#wrapLink();
    this.#link = undefined;
  }

  /** Gives the Markdown so far, with `\n` for line breaks, and starts anew. */
  take(): string {
    if (this.#runs.length === 0) return "";
    // A link around several blocks goes on its images and its first words, rather than on every block.
    if (this.#wrapLink()) this.#link = undefined;
    const markdown = render(this.#runs, 0, { inCell: this.inCell, inLink: false });
    this.#runs = [];
    this.#gap = "";
    return markdown;
  }

  /** Makes one run of what the open link holds, and tells whether there were words in it. */
  #wrapLink(): boolean {
    const link = this.#link;
    if (link?.start === undefined) return false;
    const runs = this.#runs.splice(link.start);
    link.start = undefined;
    const text = `[${render(runs, link.style, { inCell: this.inCell, inLink: true })}](${link.address})`;
    this.#runs.push({ text, style: link.style | Style.Markup, inner: runs });
    return runs.some(({ style }) => !(style & Style.Markup));
  }
}
