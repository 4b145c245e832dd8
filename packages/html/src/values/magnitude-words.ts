import { byLocale } from "./locale.ts";

/** A word or a symbol that multiplies a number, such as "million" or "M". */
export interface Word {
  power: number;
  /** Whether a space stands between it and the number. */
  isSpaced: boolean;
}

/** Tried where the page's own language does not have the word, since many pages name none, or the wrong one. */
const BY_SCRIPT: [RegExp, string][] = [
  [/\p{sc=Latin}/u, "de fr es pt it nl sv da nb fi pl cs ro hu tr id"],
  [/\p{sc=Cyrillic}/u, "ru uk bg"],
  [/\p{sc=Greek}/u, "el"],
  [/\p{sc=Arabic}/u, "ar fa"],
  [/\p{sc=Devanagari}/u, "hi"],
  [/\p{sc=Thai}/u, "th"],
];
/** Common spellings that `Intl` does not write. */
const INFORMAL = { tsd: 3, lakhs: 5, lac: 5, lacs: 5, mn: 6, millions: 6, crores: 7, billions: 9 };

/** Symbols of one or two letters keep their case: "M" is a million, and "m" may be a metre. */
export function fold(word: string): string {
  const bare = word
    .replace(/[.\p{Cf}]/gu, "")
    .replace(/\s+/g, " ")
    .trim();
  return bare.length > 2 ? bare.toLowerCase() : bare;
}

/** What a language writes after a number in its compact forms. A word that it writes before one ends in "#". */
export const wordsIn = byLocale((locale) => {
  const words = new Map<string, Word>();
  for (const compactDisplay of ["short", "long"] as const) {
    const format = new Intl.NumberFormat(locale, { notation: "compact", compactDisplay, numberingSystem: "latn" });
    for (let exponent = 3; exponent < 15; exponent++) {
      // These take each of a language's plural forms.
      for (const leading of [1, 1.2, 2, 2.1, 3, 4, 5]) {
        const value = leading * 10 ** exponent;
        const [before = "", shown = "", after = ""] = format.format(value).split(/(\d(?:[\d.,\s]*\d)?)/);
        const power = Math.round(Math.log10(value / Number(shown.replace(",", "."))));
        const word = fold(after) || `${fold(before)}#`;
        if (power > 0 && word !== "#" && !words.has(word)) words.set(word, { power, isSpaced: /^\s/.test(after) });
      }
    }
  }
  return words;
});

let english: Map<string, Word> | undefined;

/** English words turn up on pages in every language. India's and Britain's one-letter symbols count only on their own pages. */
export function englishWords(): Map<string, Word> {
  english ??= new Map([
    ...Object.entries(INFORMAL).map(([word, power]): [string, Word] => [word, { power, isSpaced: true }]),
    ...[...wordsIn("en-IN"), ...wordsIn("en-GB")].filter(([word]) => word.length > 1),
    ...wordsIn("en"),
  ]);
  return english;
}

/** The powers of ten that a word stands for in the common languages of its script. */
export function foreignPowers(word: string): Set<number> {
  const locales = BY_SCRIPT.find(([script]) => script.test(word))?.[1].split(" ") ?? [];
  return new Set(locales.flatMap((locale) => wordsIn(locale).get(word)?.power ?? []));
}
