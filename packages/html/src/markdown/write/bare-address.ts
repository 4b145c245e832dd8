// GFM makes a link of an address that stands in the text, up to the next space. It takes any backslash, and any markup
// that touches the address, to be part of it.

import { escapeText } from "./escape.ts";

const START = /(?:https?|ftp):\/\/(?=[^\s\p{P}])|www\./giu;
const ADDRESS = new RegExp(`(?:${START.source})\\S*`, "giu");
const SENTENCE_PUNCTUATION = `?!.,:;*_~'"“”)]`;
/** Parsers disagree about pipes and entities between angle brackets. */
const FITS_BRACKETS = /^\w+:\/\/(?:[^|&]|&(?![#\w]{1,40};))+$/;
const LONGEST_ADDRESS = 4096;

/** Escapes text, and keeps GFM from finding any address in it. */
const unlinked = (text: string): string => escapeText(text).replace(START, (start) => start.replace(/[:.]/, "\\$&"));

/** How much of a word is the address, without the punctuation of the sentence around it. */
function addressLength(word: string): number {
  let end = word.search(/[<>]|$/);
  const isOpened = (closing: string) =>
    (closing === ")" && word.includes("(")) || (closing === "]" && word.includes("["));
  while (end > 0 && SENTENCE_PUNCTUATION.includes(word.charAt(end - 1)) && !isOpened(word.charAt(end - 1))) end--;
  return end;
}

function writeAddress(word: string, endsAtSpace: boolean): string {
  if (word.length > LONGEST_ADDRESS) return unlinked(word);
  if (endsAtSpace && !word.includes("|") && escapeText(word) === word) return word;
  const address = word.slice(0, addressLength(word));
  return FITS_BRACKETS.test(address) ? `<${address}>${unlinked(word.slice(address.length))}` : unlinked(word);
}

/** Escapes text outside a link. `endsAtSpace` says that a space, or the end of the block, follows it. */
export function escapeProse(text: string, endsAtSpace: boolean): string {
  if (!/:\/\/|www\./i.test(text)) return escapeText(text);
  let written = "";
  let done = 0;
  for (const { 0: word, index } of text.matchAll(ADDRESS)) {
    written += escapeText(text.slice(done, index));
    done = index + word.length;
    written += writeAddress(word, endsAtSpace || done < text.length);
  }
  return written + escapeText(text.slice(done));
}
