import type { Node } from "../node.ts";
import { findNear, textIn } from "../walk.ts";

/** A `<sup>` or `<sub>` with more text than this is small print, not an exponent or an index. */
const LONGEST_SCRIPT = 30;
/** How many of an element's siblings are searched for its place. */
const NEARBY = 200;
const ONE_TERM = /^[-−+]?(?:\d+(?:[.,]\d+)?|\p{L}+)$/u;
/** The endings of ordinals and abbreviations, trade marks, and footnotes that have brackets of their own. */
const READS_AS_IT_IS =
  /^(?:st|nd|rd|th|[èe]?res?|ers?|[èe]mes?|mes?|lles?|nde|[ºª]|TM|SM|\(R\)|\[.*\])$|^[^\p{L}\p{N}]*$/u;
/**
 * Chinese, Japanese or Korean text. Shops put a unit such as a currency in `<sub>`, and no formula is written in these
 * scripts.
 */
const WORD_IN_SMALL_PRINT = /[\u3040-\ud7af]/;
const ENDS_IN_ELEMENT = /[A-Z][a-z]?$/;
const SLASH = /[/⁄]/;

export const isScript = ({ name }: Node): boolean => name === "sup" || name === "sub";

function isNumerator(node: Node): boolean {
  const siblings = node.parent?.children.slice(0, NEARBY) ?? [];
  const [self, slash, below] = siblings.slice(siblings.indexOf(node));
  return self === node && typeof slash === "string" && SLASH.test(slash.trim()) && (below as Node)?.name === "sub";
}

/**
 * What to write before and after raised or lowered text, which Markdown has no markup for. Without a sign, ten to the
 * sixth would read as 106. `before` is the end of the text so far.
 */
export function scriptSigns(node: Node, before: string): [opening: string, closing: string] | undefined {
  if (node.length > LONGEST_SCRIPT || !node.isShallow) return undefined;
  const text = textIn(node).trim();
  const isRaised = node.name === "sup";
  if (WORD_IN_SMALL_PRINT.test(text) || (isRaised ? READS_AS_IT_IS.test(text) : text === "")) return undefined;
  // A fraction, and a chemical formula such as H2O, are clearer without signs.
  if (isRaised && isNumerator(node)) return /\d$/.test(before) ? [" ", ""] : undefined;
  if (!isRaised && (SLASH.test(before.slice(-1)) || (/^\d+$/.test(text) && ENDS_IN_ELEMENT.test(before))))
    return undefined;
  if (!/\S$/.test(before) && !/^\d+$/.test(text)) return undefined;
  const sign = isRaised ? "^" : "_";
  const isOneTerm = ONE_TERM.test(text) && !findNear(node, (inner) => inner !== node && isScript(inner));
  return isOneTerm ? [sign, ""] : [`${sign}(`, ")"];
}
