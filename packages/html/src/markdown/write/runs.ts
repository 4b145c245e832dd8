import { escapeProse } from "./bare-address.ts";
import { codeSpan, escapeText } from "./escape.ts";

/** Bits of a run's style. */
export enum Style {
  Emphasis = 1,
  Strong = 2,
  Struck = 4,
  Code = 8,
  /** The run is Markdown already, as an image or a whole link is. */
  Markup = 16,
}

/** A piece of text in one style. */
export interface Run {
  text: string;
  style: number;
  /** What a link holds. */
  inner?: readonly Run[];
}

/** Where runs are written. */
interface Place {
  inCell: boolean;
  inLink: boolean;
}

export const MARKS = Style.Emphasis | Style.Strong | Style.Struck;
const OPENERS = ["", "*", "**", "***", "~~", "~~*", "~~**", "~~***"];
const CLOSERS = ["", "*", "**", "***", "~~", "*~~", "**~~", "***~~"];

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

/** In a cell, no code span can hold a backslash before a pipe, so such code is written as plain text. */
const fitForCell = (run: Run): Run => (run.text.includes("\\|") ? { ...run, style: run.style & ~Style.Code } : run);

/** Runs as Markdown. Emphasis that a parser would not see is left out, since its marks would show as text. */
export function render(runs: readonly Run[], inherited: number, { inCell, inLink }: Place): string {
  let pieces = merged(runs, (style) => style & ~inherited);
  if (inCell) pieces = merged(pieces.map(fitForCell), (style) => style);
  const written = pieces.map(({ text, style }, index) => {
    if (style & Style.Markup) return { text, style };
    if (style & Style.Code) return { text: codeSpan(text), style };
    const next = pieces[index + 1]?.text;
    const beforeLink = text.endsWith("!") && next?.startsWith("[");
    const plain = beforeLink ? text.slice(0, -1) : text;
    const escaped = inLink ? escapeText(plain) : escapeProse(plain, /^\s?$/.test(next?.[0] ?? ""));
    return { text: beforeLink ? `${escaped}\\!` : escaped, style };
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
