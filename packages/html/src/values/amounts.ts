import { isCurrencyCode } from "./currency.ts";

/** A number where it stands in a text. */
export interface Amount {
  digits: string;
  /** The text around it. */
  before: string;
  after: string;
  /** The currency beside it, as it is written. */
  currency: string | undefined;
  /** Where it starts in the text. */
  index: number;
  /** The other end of a range that it starts. */
  end?: Amount;
}

/** Digits with the marks between them. A space or an apostrophe counts only before a group of three. */
const NUMBER = /(?:(?<![\p{L}\p{M}\d.,])[.,])?\d+(?:[.,٫٬]\d+|(?<!\d{4}|[.,]\d+)[ '’`´]\d{3}(?!\d))*/gu;
const WORDS = "kr|zł|Kč|Ft|lei|лв|руб|грн|R[psM]?|Ksh|ریال|रू|नेरू|TL|Fr|din|円|元|원|đ|euros?";
const CURRENCY_BEFORE = new RegExp(`(?:[A-Z]{0,3}\\p{Sc}|(?<!\\p{L})(?:${WORDS}|([A-Z]{3}))\\.?) ?[-−]? ?$`, "u");
const CURRENCY_AFTER = new RegExp(
  `^(?! \\p{Sc}\\d)(?:[.,][-–—]+)? ?(?:\\p{Sc}|(?:${WORDS}|Euros?|([A-Z]{3}))(?!\\p{sc=Latin}))`,
  "u",
);
const RANGE_MARK = /^(?: ?[-–—~〜] ?| (?:to|bis|à|a) )[A-Z]{0,2}\p{Sc}?$/u;

/** How shops label a price that is not the one to pay, and the one that is. */
const OLD = `was|were|before|previously|formerly|originally|(?:original|regular|list|old|retail) price|compare at|rrp|msrp|save|uvp|statt|vorher|avant|\
(?<!partir )de|antes|prima|van|før|förr|было|原价|原價|通常価格|定価|정가`;
const NEW = `(?<!(?:buy|order|shop|pay) )now|(?:sale|special|our|current|new) price(?: is)?|jetzt|maintenant|ahora|agora|nu|nå|\
teraz|стало|现价|現價|特価|할인가`;
/** These say that a price is the one to pay only after an old one. */
const PLAIN = "price|sale|only|for|after|preis|nur|prix|precio|por|ora|voor";
const labelled = (labels: string) =>
  new RegExp(
    `(?<!\\p{sc=Latin})(?:${labels})(?: (?:only|just|from|nur|ab))?[\\s:.!]*(?:[A-Z]{0,3}\\p{Sc}?|${WORDS})\\.?\\s?$`,
    "iu",
  );
let labels: Record<"old" | "new" | "plain", RegExp> | undefined;

/** Prices that may replace the first one are looked for within this many characters of it. */
const NEARBY = 120;

function currencyIn(text: string, pattern: RegExp): string | undefined {
  const [found, code] = pattern.exec(text) ?? [];
  return !code || isCurrencyCode(code) ? found : undefined;
}

export const currencyBefore = (text: string): string | undefined => currencyIn(text, CURRENCY_BEFORE);
export const currencyAfter = (text: string): string | undefined => currencyIn(text, CURRENCY_AFTER);

/** The numbers in a text, as far as a little past the first price. A range, or a number such as 1万2000, is one. */
function amountsIn(text: string): Amount[] {
  const amounts: Amount[] = [];
  let [limit, previousEnd] = [Infinity, 0];
  for (const { 0: digits, index } of text.matchAll(NUMBER)) {
    if (index > limit) break;
    const before = text.slice(Math.max(0, index - 12), index);
    const after = text.slice(index + digits.length, index + digits.length + 40);
    const amount = { digits, before, after, index, currency: currencyBefore(before) ?? currencyAfter(after) };
    const previous = amounts.at(-1);
    const gap = text.slice(previousEnd, index);
    if (previous && (RANGE_MARK.test(gap) || /^[百千万萬億亿兆백천만억조]+ ?$/.test(gap))) {
      previous.currency ??= amount.currency;
      if (RANGE_MARK.test(gap)) previous.end ??= amount;
    } else amounts.push(amount);
    if (amount.currency) limit = Math.min(limit, index + NEARBY);
    previousEnd = index + digits.length;
  }
  return amounts;
}

/** The first of several prices, unless their labels say that another has replaced it: "Was $120 Now $60". */
function current(text: string, [first, ...others]: Amount[]): Amount | undefined {
  const [second] = others;
  if (!first || !second) return first;
  labels ??= { old: labelled(OLD), new: labelled(NEW), plain: labelled(PLAIN) };
  const has = ({ index }: Amount, label: RegExp) => label.test(text.slice(Math.max(0, index - 40), index));
  const { old, new: replacing, plain } = labels;
  const newer = [first, ...others.slice(0, 3)].find((amount) => has(amount, replacing));
  if (newer && (newer.currency || has(first, old))) return newer;
  if (!has(first, old) || has(second, old)) return first;
  // Other words between them may introduce another charge, such as postage.
  const gap = text.slice(first.index, second.index).replaceAll(first.currency?.trim() ?? "", "");
  return second.currency && (has(second, plain) || !/[\p{L}+(]/u.test(gap)) ? second : first;
}

/** The number that a text is about: its price, as in "2 for $5", or else its first. A range gives its start. */
export function chooseAmount(text: string, isScaledPrice: (amount: Amount) => boolean): Amount | undefined {
  const amounts = amountsIn(text);
  const [first] = amounts;
  // "Reduced from $120 to $60" only looks like a range.
  if (first?.end && /\b(?:reduced|down) from\W*$/i.test(text.slice(0, first.index).slice(-30))) return first.end;
  if (amounts.length < 2) return first;
  const prices = amounts.filter((amount) => amount.currency || isScaledPrice(amount.end ?? amount));
  return current(text, prices.length > 0 ? prices : amounts);
}
