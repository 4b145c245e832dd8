import { byLocale, localeOf, plainDigits } from "./locale.ts";

/** Digits with the marks between them. A space or an apostrophe counts only before a group of three. */
const NUMBER = /(?:(?<![\p{L}\p{M}\d.,])[.,])?\d+(?:[.,٫٬]\d+|(?<!\d{4}|[.,]\d+)[ '’`´]\d{3}(?!\d))*/gu;
const WORDS = "kr|zł|Kč|Ft|lei|лв|руб|грн|R[psM]?|Ksh|ریال|रू|नेरू|TL|Fr|din|円|元|원|đ|euros?";
const CURRENCY_BEFORE = new RegExp(`(?:[A-Z]{0,3}\\p{Sc}|(?<!\\p{L})(?:${WORDS}|([A-Z]{3}))\\.?) ?[-−]? ?$`, "u");
const CURRENCY_AFTER = new RegExp(
  `^(?! \\p{Sc}\\d)(?:[.,][-–—]+)? ?(?:\\p{Sc}|(?:${WORDS}|Euros?|([A-Z]{3}))(?!\\p{sc=Latin}))`,
  "u",
);

const POWERS: [RegExp, number][] = [
  [/^[kK](?!\p{L})|^ ?(?:千|천|thousand\b|Tsd\b)/u, 3],
  [/^ ?[万萬만]/, 4],
  [/^ ?(?:lakhs?|lacs?)\b/i, 5],
  [/^ ?(?:mill?i[oó]n(?:s|en|es|e|i)?|millón|millones|mio|mln)(?!\p{L})/iu, 6],
  [/^ ?(?:crores?|Cr)\b/, 7],
  [/^ ?[億亿억]/, 8],
  [/^ ?(?:bn|Mrd|milliard(?:s|en?)?)\b/i, 9],
];

const decimalMarkOf = byLocale((locale) => new Intl.NumberFormat(locale, { numberingSystem: "latn" }).format(0.5)[1]);

interface Candidate {
  digits: string;
  /** The text around it. */
  before: string;
  after: string;
  /** The currency beside it. */
  currency: string | undefined;
}

let currencyCodes: Set<string> | undefined;

function currencyIn(text: string, pattern: RegExp): string | undefined {
  const [found, code] = pattern.exec(text) ?? [];
  if (!code) return found;
  currencyCodes ??= new Set(Intl.supportedValuesOf("currency"));
  return currencyCodes.has(code) ? found : undefined;
}

/** The first number beside a currency, as in "2 for $5", or else the first. A range such as "10–20 €" gives its start. */
function choose(text: string): Candidate | undefined {
  let first: Candidate | undefined;
  let previous: Candidate | undefined;
  for (const { 0: digits, index } of text.matchAll(NUMBER)) {
    const before = text.slice(Math.max(0, index - 12), index);
    const after = text.slice(index + digits.length, index + digits.length + 40);
    const currency = currencyIn(before, CURRENCY_BEFORE) ?? currencyIn(after, CURRENCY_AFTER);
    const candidate = { digits, before, after, currency };
    if (currency)
      return previous && /\d(?: ?[-–—~〜] ?| (?:to|bis|à|a) |[万萬만億亿억] ?)$/.test(before)
        ? { ...previous, currency }
        : candidate;
    first ??= candidate;
    previous = candidate;
  }
  return first;
}

/** Whether the mark in "1.299" or "1,299" groups thousands. */
function groups(mark: string, currency: string | undefined, language: string | undefined): boolean {
  const locale = localeOf(language);
  if (locale) return decimalMarkOf(locale) !== mark;
  // With no language it is read as English, but "1.299 €" is not: few prices have three decimals.
  return (
    mark === "," || (currency !== undefined && !/^\s*(?:(?:US|CA|AU?)?[$£]|USD|GBP|[KBOJ][WHMO][DR])/.test(currency))
  );
}

/** The digits as JavaScript writes them, unless their marks make no number, as a date's or a version's do not. */
function withoutGrouping(
  { digits, currency, after }: Candidate,
  language: () => string | undefined,
): string | undefined {
  const marks: string[] = digits.match(/\D/g) ?? [];
  const last = marks.at(-1);
  if (last === undefined) return digits;
  let hasFraction = /[.,٫]/.test(last) && marks.indexOf(last) === marks.length - 1;
  // In "1.299,-" the dash stands for the fraction.
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits))
    hasFraction = !/^[.,:][-–—]/.test(after) && !groups(last, currency, language());
  const point = hasFraction ? digits.lastIndexOf(last) : digits.length;
  const whole = digits.slice(0, point);
  // India groups by twos, after the first thousand.
  if (!/^(?:\d*|\d{1,3}(\D)(?:\d{2,3}\1)*\d{3})$/.test(whole)) return undefined;
  return `${whole.replace(/\D/g, "")}.${digits.slice(point + 1)}0`;
}

function isNegative({ before }: Candidate): boolean {
  const [currency = ""] = currencyIn(before, CURRENCY_BEFORE) ? (CURRENCY_BEFORE.exec(before) ?? []) : [];
  // A hyphen after a word joins it to the number, as in "SKU-12", and one before a space is a dash.
  return /[-−]/.test(currency) || /(?<![\p{L}\d])[-−]$|− $/u.test(before.slice(0, before.length - currency.length));
}

/** Applies a word such as "million". Chinese, Japanese and Korean go on after it: 1万2000 is 12,000. */
function scaled(plain: string, { after, currency }: Candidate): number {
  const isMillion = currency !== undefined && /^[Mm](?![\p{L}\d²³])|^ M(?!\p{L})/u.test(after);
  const [pattern, power = isMillion ? 6 : 0] = POWERS.find(([pattern]) => pattern.test(after)) ?? [];
  const rest =
    pattern && /^ ?[千천万萬만億亿억] ?\d/.test(after) ? numberIn(after.replace(pattern, ""), () => "en") : 0;
  return Number(`${plain}e${power}`) + (rest ?? 0);
}

/** As `readNumber`. Finding a page's language takes time, so it is asked for only where it matters. */
export function numberIn(written: string, language: () => string | undefined): number | undefined {
  const text = plainDigits(written)
    // Cents that are raised, or that follow the sign: 12⁹⁹ and 12€99.
    .replace(/(?<=\d)[.,]? ?([⁰¹²³⁴-⁹]{2})/g, (_, cents: string) => `٫${cents.normalize("NFKC")}`)
    .replace(/(?<=(?<![.,\d])\d{1,9}) ?€ ?(\d\d)(?![\d.,]| ?[€%\p{L}])/gu, "٫$1 €");
  if (/^\s*-?\d+(?:\.\d+)?e[+-]?\d{1,2}\s*$/i.test(text)) return Number(text);
  const candidate = choose(text);
  const plain = candidate && withoutGrouping(candidate, language);
  if (!candidate || plain === undefined) return undefined;
  const value = scaled(plain, candidate);
  // A longer number is an identifier, and would lose its last digits.
  if (value > Number.MAX_SAFE_INTEGER) return undefined;
  return isNegative(candidate) && value !== 0 ? -value : value;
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
