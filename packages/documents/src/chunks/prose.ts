import type { Parts } from "./parts.ts";

/** A code span, a link, an image or emphasis. Its marks would show as text if it were cut. */
const SPAN =
  /\\.|(`{1,9})[^`].{0,500}?\1|!?\[(?:\\.|[^\][\\]|\[[^\][]{0,500}\]){0,500}\]\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}\)|(\*{1,3}|~~)[^\s*~].{0,500}?\2/gs;
/** At the start of a part, this would open a heading, a list, a quote, a table or a code block. */
const BLOCK_MARK = /(?:#{1,6}|[-+*]|\d{1,9}[.)])(?:\s|$)|[>|]|```|~~~|[-=]{3}/y;

const SENTENCE_END = /(?<=[.!?…؟।]["'”’»)\]*_]{0,3})\s+(?![\s\p{Ll}])|(?<=[。！？])(?![」』）”\s])|(?<! ) {2,}\n/gu;
/** Where to cut, from best to worst, and whether spans are kept whole. */
const CUTS: readonly (readonly [RegExp, boolean])[] = [
  [SENTENCE_END, true],
  [/\n/g, true],
  [/[ \t\n]+|(?<=[，、；])/g, true],
  [/\s+/g, false],
];

/** The pieces of a text, each with the white space that came before it. */
function* piecesOf(text: string, [cut, keepsSpans]: (typeof CUTS)[number]): Generator<[string, string | undefined]> {
  const spans = keepsSpans ? text.matchAll(SPAN) : undefined;
  let span: RegExpExecArray | undefined = spans?.next().value;
  let start = 0;
  let glue: string | undefined;
  for (const { 0: gap, index } of text.matchAll(cut)) {
    while (span && span.index + span[0].length <= index) span = spans?.next().value;
    BLOCK_MARK.lastIndex = index + gap.length;
    if (index === start || (span && span.index < index) || (keepsSpans && BLOCK_MARK.test(text))) continue;
    yield [text.slice(start, index), glue];
    [start, glue] = [index + gap.length, gap];
  }
  if (start < text.length) yield [text.slice(start), glue];
}

/** The longest start of a text, within a length, that ends in a whole character. It has at least one. */
export function startOf(text: string, length: number): string {
  const end = Math.max(length, 2);
  const isInside = (at: number) => /^[\udc00-\udfff\p{M}\u200d]/u.test(text.charAt(at)) || text[at - 1] === "\\";
  for (let at = end; at > Math.max(0, end - 8); at--) if (!isInside(at)) return text.slice(0, at);
  return text.slice(0, /[\udc00-\udfff]/.test(text.charAt(end)) ? end - 1 : end);
}

function addLetters(parts: Parts, word: string, glue: string, isBody: boolean): void {
  for (let rest = word; rest !== ""; ) {
    const piece = startOf(rest, parts.roomAfter(glue) - parts.margin);
    if (parts.add(piece, glue, isBody)) rest = rest.slice(piece.length);
    if (rest !== "") parts.close();
  }
}

/** Adds text, cut between sentences if it must be; failing that between lines, words and at last letters. */
export function addProse(parts: Parts, text: string, glue: string, isBody = true, level = 0): void {
  if (parts.addWhole(text, glue, isBody)) return;
  const cut = CUTS[level];
  if (cut) for (const [piece, gap] of piecesOf(text, cut)) addProse(parts, piece, gap ?? glue, isBody, level + 1);
  else {
    // A word that fits in a part of its own is not cut, even if that leaves a heading alone in the part before.
    if (parts.lengthOf(text) <= parts.size) parts.close();
    addLetters(parts, text, glue, isBody);
  }
}
