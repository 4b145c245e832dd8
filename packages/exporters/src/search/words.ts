import { exportError } from "../errors.ts";

/** Scripts with no spaces between words. FTS5 would take a whole sentence for one word, so each character is indexed. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー]/gu;
const ZERO_WIDTH_SPACE = "\u200b";

/** Text as FTS5 is to see it. */
export const separated = (text: string): string =>
  text.normalize().replace(UNSPACED, `${ZERO_WIDTH_SPACE}$&${ZERO_WIDTH_SPACE}`);
export const rejoined = (text: string): string => text.replaceAll(ZERO_WIDTH_SPACE, "");

const MAX_QUESTION = 2000;

/** Reference text seldom says "how do I", so by rarity alone these would outrank the words that name the subject. */
const FILLER = new Set(
  `a about am an and any are as at be by can could did do does for from how i if in into is it its me my of on or please
  should so some tell that the their there these this to us was way we were what what's when where which who why will
  with would you your`.split(/\s+/),
);

/** Filler that may still name something together with the next word, as in "for loop" or "with statement". */
const MAY_LEAD = new Set(["as", "for", "from", "if", "in", "is", "or", "where", "with"]);

const isTelling = ([first = "", second]: string[]): boolean =>
  second === undefined ? !FILLER.has(first) : !FILLER.has(second) && (!FILLER.has(first) || MAY_LEAD.has(first));

/**
 * The FTS5 query for a question: any of its words, with a bonus for two that stand together as they do in the question.
 * Each is quoted, so nothing in the question is syntax.
 */
export function queryOf(question: string): string {
  if (question.length > MAX_QUESTION)
    throw exportError("CRAWL_BAD_OPTION", `The question is over the limit of ${MAX_QUESTION} characters.`);
  const segments = new Intl.Segmenter("en", { granularity: "word" }).segment(question.toLowerCase());
  const words = [...segments].flatMap(({ segment }) => segment.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}'’]*/gu) ?? []);
  if (words.length === 0) throw exportError("CRAWL_BAD_OPTION", "Give some words to search for.");
  const pairs = words.slice(1).map((word, index) => [words[index] ?? "", word]);
  const phrases = [...words.map((word) => [word]), ...pairs];
  const telling = phrases.filter(isTelling);
  const chosen = new Set((telling.length > 0 ? telling : phrases).map((phrase) => phrase.join(" ")));
  return [...chosen].map((phrase) => `"${separated(phrase)}"`).join(" OR ");
}
