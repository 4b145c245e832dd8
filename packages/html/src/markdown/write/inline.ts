import { codeSpan, escapeText, replaceInPieces } from "./escape.ts";

/** Bits of a run's style. */
export enum Style {
  Emphasis = 1,
  Strong = 2,
  Struck = 4,
  Code = 8,
  /** The run is Markdown already, as an image or a whole link is. */
  Markup = 16,
}

interface Run {
  text: string;
  style: number;
}

const MARKS = Style.Emphasis | Style.Strong | Style.Struck;
const OPENERS = ["", "*", "**", "***", "~~", "~~*", "~~**", "~~***"];
const CLOSERS = ["", "*", "**", "***", "~~", "*~~", "**~~", "***~~"];
const UNTIDY_SPACE = /\s{2,}|[^\S ]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a reader sees none of them, and a terminal would obey them
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]/g;

export const tidy = (text: string): string => replaceInPieces(replaceInPieces(text, INVISIBLE, ""), UNTIDY_SPACE, " ");

/** CommonMark 6.2: a mark beside punctuation counts only if space or punctuation is on its other side. */
function canMark(inside: string, outside: string): boolean {
  if (outside === "*" || outside === "~") return false;
  return /[\p{L}\p{N}]/u.test(inside) || /^[\s\p{P}$+<=>^`|]?$/u.test(outside);
}

/** Joins neighbours that `merge` says are one, without changing the runs. */
function merged(runs: readonly Run[], merge: (style: number) => number): Run[] {
  const result: Run[] = [];
  for (const { text, style } of runs) {
    const last = result.at(-1);
    if (last && last.style === merge(style)) last.text += text;
    else result.push({ text, style: merge(style) });
  }
  return result;
}

/** Runs as Markdown. Emphasis that a parser would not see is left out, since its marks would show as text. */
function render(runs: readonly Run[], inherited: number): string {
  const written = merged(runs, (style) => style & ~inherited).map(({ text, style }, index, all) => {
    if (style & Style.Markup) return { text, style };
    if (style & Style.Code) return { text: codeSpan(text), style };
    const beforeLink = text.endsWith("!") && all[index + 1]?.text.startsWith("[");
    return { text: beforeLink ? `${escapeText(text.slice(0, -1))}\\!` : escapeText(text), style };
  });
  const groups = merged(written, (style) => style & MARKS);
  let markdown = "";
  let before = "";
  for (const [index, { text, style }] of groups.entries()) {
    const opener = OPENERS[style] as string;
    const after = groups[index + 1];
    const [first, last] = style > Style.Struck ? ["*", "*"] : [text.charAt(0), text.slice(-1)];
    // What follows may start with a mark or with its text, and this must hold either way.
    const marked = style > 0 && canMark(first, before) && canMark(last, after?.text.charAt(0) ?? "");
    const piece = marked ? opener + text + CLOSERS[style] : text;
    // Two code spans that touch would read as one, with backticks in it.
    markdown += before === "`" && piece.startsWith("`") ? ` ${piece}` : piece;
    before = piece.slice(-1);
  }
  return markdown;
}

/** The text of one block, as it is gathered. White space is collapsed as a browser collapses it. */
export class Inline {
  #runs: Run[] = [];
  /** What is owed before the next word: nothing, a space or a line break. */
  #gap = "";
  #link: { address: string; style: number; start: number | undefined } | undefined;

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
    if (last && this.#gap) {
      // A gap has only the style that both its neighbours have, so no mark ever stands beside a space.
      const entersLink = this.#link !== undefined && this.#link.start === undefined;
      const shared = last.style & style & (entersLink ? (this.#link?.style ?? 0) : ~0) & ~Style.Markup;
      this.#runs.push({ text: this.#gap, style: this.#gap === " " ? shared : Style.Markup });
    }
    this.#gap = "";
    if (this.#link) this.#link.start ??= this.#runs.length;
    this.#runs.push({ text, style });
  }

  space(): void {
    this.#gap ||= " ";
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
    const markdown = render(this.#runs, 0);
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
    this.#runs.push({ text: `[${render(runs, link.style)}](${link.address})`, style: link.style | Style.Markup });
    return runs.some(({ style }) => !(style & Style.Markup));
  }
}
