import { detach } from "../parse/source.ts";

/** Classes that tell a state, a subject or a style, as `has-sidebar`, `tag-cookies` and `md:flex` do. */
const STATE =
  /^(?:has|no|not|with|without|is|tag|category|product_(?:cat|tag)|language|lang|highlight|hljs|cm)[-_]|[:[]/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const LONGEST_NAMES = 1000;
const LONGEST_HASH = 8;
const REMEMBERED_NAMES = 30_000;

/**
 * Whether a piece of a class is a generated hash, as in `element-3ad41f0` and `sc-bdAdQq`. A hash may contain `ad` by
 * chance.
 */
function isHash(piece: string): boolean {
  if (/^[\da-f]{6,}$/.test(piece)) return true;
  if (piece.length > LONGEST_HASH) return false;
  if (/\d[a-z]/i.test(piece)) return true;
  const humps = piece.split(/(?=[A-Z])/);
  return humps.length > 2 && /[a-z]/.test(piece) && humps.some((hump) => !/^(?=..).*[aeiou]/i.test(hump));
}

/** The words of a class or an id, in lower case with hyphens between them: `shareBar_top` gives `share-bar-top`. */
function wordsOf(name: string): string {
  if (STATE.test(name)) return "";
  const pieces = name.replace(/--.*/, "").replace(UUID, "").split(/[-_]/);
  return pieces
    .filter((piece) => !isHash(piece))
    .join("-")
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .toLowerCase();
}

const anyOf = (list: string): string => list.trim().split(/\s+/).join("|");

/**
 * Matches the words of a class. `words` count only whole. `stems` count inside longer words too, as `footer` does in
 * `subfooter`, so a stem must be part of no word with another meaning: `navi` is in `scandinavia`.
 */
export function wordPattern(words: string, stems?: string): RegExp {
  return new RegExp(`(?:^|[^a-z])(?:${anyOf(words)})(?![a-z])${stems ? `|${anyOf(stems)}` : ""}`);
}

/**
 * Makes a function that takes a class attribute, and returns the index of the first pattern that it matches, or
 * `Infinity`.
 */
export function classRanker(patterns: readonly RegExp[]): (classes: string) => number {
  // A site's pages repeat their classes, and looking one up takes far less time than matching it.
  const ranks = new Map<string, number>();
  function rankOf(name: string): number {
    if (ranks.size > REMEMBERED_NAMES) ranks.clear();
    const words = wordsOf(name);
    const place = patterns.findIndex((pattern) => pattern.test(words));
    const rank = place < 0 ? Infinity : place;
    ranks.set(detach(name), rank);
    return rank;
  }
  return (classes) => {
    let first = Infinity;
    if (classes === "") return first;
    for (const name of classes.slice(0, LONGEST_NAMES).split(/\s+/)) {
      first = Math.min(first, ranks.get(name) ?? rankOf(name));
    }
    return first;
  };
}

/** Makes a test of whether any of some classes has one of the words. `hint` quickly rules most classes out. */
export function classTest(hint: RegExp, words: string, stems?: string): (classes: string) => boolean {
  const rankOf = classRanker([wordPattern(words, stems)]);
  return (classes) => hint.test(classes) && rankOf(classes) === 0;
}
