import { type Amount, chooseAmount, currencyAfter, currencyBefore } from "./amounts.ts";
import { plainDigits } from "./locale.ts";
import { hasMyriads, powerOf, withMyriads } from "./magnitude.ts";
import { joinCents, POINT, withoutGrouping } from "./marks.ts";

type Language = () => string | undefined;

function isNegative({ before }: Amount): boolean {
  const currency = currencyBefore(before) ?? "";
  // A hyphen after a word joins it to the number, as in "SKU-12", and one before a space is a dash.
  return /[-−]/.test(currency) || /(?<![\p{L}\d])[-−]$|− $/u.test(before.slice(0, before.length - currency.length));
}

/** Whether a currency follows a word such as "million": "1,2 Mio. €". */
function isScaledPrice(amount: Amount, language: Language): boolean {
  const [word] = /^ ?\p{L}+?\.?(?= |\p{Sc}|[円元원])/u.exec(amount.after) ?? [];
  if (!word || !currencyAfter(amount.after.slice(word.length))) return false;
  return hasMyriads(word) || Boolean(powerOf(amount, language));
}

function sizeOf(amount: Amount, language: Language): number | undefined {
  const plain = withoutGrouping(amount, language);
  if (plain === undefined) return undefined;
  // The word after a range is for both ends in "1–2 million", but not in "500–1k".
  const { end } = amount;
  const scaled = end && Number(plain) <= Number(withoutGrouping(end, language)) ? end : amount;
  if (hasMyriads(scaled.after))
    return withMyriads(Number(plain), scaled === amount ? amount.after : scaled.after.replace(/\d.*/s, ""));
  const power = powerOf({ ...scaled, currency: amount.currency }, language);
  return power === undefined ? undefined : Number(`${plain}e${power}`);
}

/** As `readNumber`. Finding a page's language takes time, so it is asked for only where it matters. */
export function numberIn(written: string, language: Language): number | undefined {
  const text = joinCents(plainDigits(written), language)
    // Cents that are raised, or that follow the sign: 12⁹⁹ and 12€99.
    .replace(/(?<=\d)[.,]? ?([⁰¹²³⁴-⁹]{2})/g, (_, cents: string) => POINT + cents.normalize("NFKC"))
    .replace(/(?<=(?<![.,٫\d])\d{1,9}) ?€ ?(\d\d)(?![\d.,٫]| ?[€%\p{L}])/gu, `${POINT}$1 €`);
  if (/^\s*-?\d+(?:\.\d+)?e[+-]?\d{1,2}\s*$/i.test(text)) return Number(text);
  const amount = chooseAmount(text, (each) => isScaledPrice(each, language));
  const size = amount && sizeOf(amount, language);
  // A longer number is an identifier, and would lose its last digits.
  if (!amount || size === undefined || size > Number.MAX_SAFE_INTEGER) return undefined;
  return isNegative(amount) && size !== 0 ? -size : size;
}

/**
 * The number in a text, or `undefined`. The language, such as "de" or "en-US", settles what could be read two ways.
 *
 * ```ts
 * readNumber("ab 1.299 €", "de"); // 1299
 * ```
 */
export function readNumber(text: string, language?: string): number | undefined {
  return numberIn(text, () => language);
}
