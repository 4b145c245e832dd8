// Only what CommonMark or GFM could take for markup is escaped, so that ordinary text stays easy to read.

import { detach } from "../../parse/source.ts";

const INLINE_MARKUP =
  /[*`[\]~]|\\(?![\p{L}\p{N} ])|<(?! )|&(?=[#\w]{0,40}(?:;|$))|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
const MAY_BE_MARKUP = /[*`[\]~\\<&_]/;
const BLOCK_MARKUP = /^(?:>|#{1,6}(?= |$)|\+(?= |$)|-(?= )|[-=|:](?=[-=|: ]*$))/;
const LIST_NUMBER = /^(\d{1,9})([.)](?: |$))/;
const PIECE_LENGTH = 65_536;

/** Replaces in pieces, since V8 holds a part for every match until the result is copied. */
export function replaceInPieces(text: string, pattern: RegExp, replacement: string): string {
  if (text.length <= PIECE_LENGTH) return text.replace(pattern, replacement);
  const pieces: string[] = [];
  for (let at = 0; at < text.length; at += PIECE_LENGTH) {
    pieces.push(detach(text.slice(at, at + PIECE_LENGTH).replace(pattern, replacement)));
  }
  return pieces.join("");
}

export function escapeText(text: string): string {
  return MAY_BE_MARKUP.test(text) ? replaceInPieces(text, INLINE_MARKUP, "\\$&") : text;
}

/** Keeps a line of a paragraph from starting a heading, a list, a quote, a rule or a table. */
export function escapeLineStart(line: string): string {
  return BLOCK_MARKUP.test(line) ? `\\${line}` : line.replace(LIST_NUMBER, "$1\\$2");
}

/** An address as the target of a link or an image. */
export function escapeAddress(address: string): string {
  const plain = address.replace(/[\0- <>\x7f|`]/g, encodeURIComponent).replace(/\\|&(?=[#\w]{1,40};)/g, "\\$&");
  return /^[^()]*(?:\([^()]*\)[^()]*)?$/.test(plain) ? plain : plain.replace(/[()]/g, "\\$&");
}

/** A run of backticks that is longer than any in the code. */
export function fenceFor(code: string, shortest: number): string {
  let length = shortest;
  if (code.includes("`")) for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

export function codeSpan(code: string): string {
  const fence = fenceFor(code, 1);
  const padding = code.startsWith("`") || code.endsWith("`") ? " " : "";
  return fence + padding + code + padding + fence;
}
