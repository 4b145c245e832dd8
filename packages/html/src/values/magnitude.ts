import { type Amount, currencyAfter } from "./amounts.ts";
import { readCurrency } from "./currency.ts";
import { localeOf } from "./locale.ts";
import { englishWords, fold, foreignPowers, wordsIn } from "./magnitude-words.ts";

/** Bengali writes "US$" straight after the word. */
const WORD = /^ ?(?:(?!(?<=\P{sc=Latin})(?<=[\p{L}\p{M}])[A-Z])[\p{L}\p{M}])+[.॰]?/u;
/** In "5 m²", "3 M/s" and "2 T-shirts", the letter is part of something else. */
const GOES_ON = /^(?:[\p{N}]|[/-]\p{L})/u;
const DIMENSION = /^ ?(?:[x×]|long|wide|high|tall|deep)(?!\p{L})/u;
/** Loading other languages takes time, so it is done only for a word that looks like their millions. */
const MAY_BE_FOREIGN = /^(?:mi[lo]|ml|mr|bil|tril|\P{sc=Latin})/u;
const MONEY_SYMBOLS: Record<string, number> = { K: 3, M: 6, MM: 6, MN: 6, B: 9, BN: 9, T: 12, TN: 12 };

/** The first three words of a text, then the first two, then the first: Spanish has "mil millones" beside "mil". */
function phrasesAt(text: string): string[] {
  const phrases: string[] = [];
  for (let word = WORD.exec(text); word && phrases.length < 3; word = WORD.exec(text.slice(phrases[0]?.length)))
    phrases.unshift((phrases[0] ?? "") + word[0]);
  return phrases;
}

/** What a single letter does. It may as well be a unit or part of a name: "1.2m" in Britain, "2700K", "Flat 12B". */
function powerOfLetter(written: string, { digits, before, after }: Amount, locale: string): number | undefined {
  const letter = fold(written);
  const rest = after.slice(written.length);
  const known = wordsIn(locale).get(letter) ?? englishWords().get(letter === "k" ? "K" : letter);
  if (!known || (known.power === 3 && /^\d{4}/.test(digits)) || DIMENSION.test(rest)) return 0;
  // In Myanmar and Zambia, K is the currency's sign.
  if (written === " K" && readCurrency(written, locale)) return 0;
  if (/^[kKM]$/.test(letter)) return known.power;
  if (known.isSpaced !== written.startsWith(" ")) return 0;
  const mayBeName = /^\d+$/.test(digits) && (/\p{L} $/u.test(before) || /^ \p{Lu}/u.test(rest));
  return mayBeName || /^ ?[mtL]$/.test(written) ? undefined : known.power;
}

function powerOfPhrase(written: string, amount: Amount, locale: string): number | undefined {
  const word = fold(written);
  const rest = amount.after.slice(written.length);
  if (GOES_ON.test(rest) && word.length < 3) return 0;
  const own = wordsIn(locale).get(word)?.power;
  // After a price, a spaced "m" or "t" is what the price is for.
  const isMoney = currencyAfter(rest) || (amount.currency && !/^ (?:[mt]$|mm)/.test(written));
  if (isMoney && /^[a-z]{1,2}$/i.test(word))
    return own ?? MONEY_SYMBOLS[word.toUpperCase()] ?? englishWords().get(word)?.power ?? 0;
  if (/^[a-z]$/i.test(word)) return powerOfLetter(written, amount, locale);
  const known = own ?? englishWords().get(word)?.power;
  if (known || word.length < 3 || !(MAY_BE_FOREIGN.test(word) || currencyAfter(rest))) return known ?? 0;
  const powers = [...foreignPowers(word)];
  return powers.length > 1 ? undefined : (powers[0] ?? 0);
}

/**
 * The power of ten that the word beside a number multiplies it by: 6 in "1.2 million", and 0 if there is no such word.
 * It is `undefined` if the word could mean two things.
 */
export function powerOf(amount: Amount, language: () => string | undefined): number | undefined {
  const phrases = currencyAfter(amount.after) ? [] : phrasesAt(amount.after);
  // Swahili and Sinhala put the word first.
  const leading = amount.currency ? undefined : /([\p{L}\p{M}]+) ?$/u.exec(amount.before)?.[1];
  if (phrases.length === 0 && !leading) return 0;
  const locale = localeOf(language()) ?? "en";
  for (const phrase of phrases) {
    const power = powerOfPhrase(phrase, amount, locale);
    if (power !== 0) return power;
  }
  return (leading && wordsIn(locale).get(`${fold(leading)}#`)?.power) || 0;
}

/** Chinese, Japanese and Korean multiply by these, and go on after them. `Intl` writes only some, and only one at a time. */
const MYRIADS = ["", "", "百백", "千천", "万萬만", "", "", "", "億亿억", "", "", "", "兆조"];

/** Whether the text after a number starts with one of those. 千克 and its like are units, such as the kilogram. */
export const hasMyriads = (after: string): boolean => /^ ?(?:[百백천万萬만億亿억兆조]|千(?![克米瓦卡]))/.test(after);

/** The whole of a number such as 1億2,500万 or 3千5百万, from its first figure and the text after that. */
export function withMyriads(first: number, after: string): number {
  const groups: { value: number; power: number }[] = [];
  let figure = first;
  for (const [, digits, sign = ""] of after.matchAll(/ ?(?:(\d+(?:,\d{3})*)|([百백千천万萬만億亿억兆조]))/gy)) {
    if (digits) {
      if (figure > 0) break;
      figure = Number(digits.replaceAll(",", ""));
      continue;
    }
    // A sign multiplies all that came since the last greater one.
    const power = MYRIADS.findIndex((signs) => signs.includes(sign));
    while ((groups.at(-1)?.power ?? Infinity) < power) figure += groups.pop()?.value ?? 0;
    groups.push({ value: Number(`${figure}e${power}`), power });
    figure = 0;
  }
  return groups.reduce((sum, { value }) => sum + value, figure);
}
