import { byLocale, localeOf, plainDigits } from "./locale.ts";

/** Signs that shops write and `Intl` does not, with the currencies that they may stand for. */
const INFORMAL = {
  ...{
    euro: "EUR",
    euros: "EUR",
    Euro: "EUR",
    Euros: "EUR",
    EURO: "EUR",
    C$: "CAD",
    S$: "SGD",
    RMB: "CNY",
    NIS: "ILS",
  },
  ...{
    円: "JPY",
    元: "CNY TWD HKD",
    원: "KRW",
    đ: "VND",
    VNĐ: "VND",
    TL: "TRY",
    Fr: "CHF XOF XAF",
    Rs: "INR",
    บาท: "THB",
  },
  ...{ руб: "RUB", грн: "UAH", лв: "BGN", Lei: "RON", Kr: "SEK NOK DKK ISK" },
};
/** Codes that are more often English words. */
const WORDLIKE = /^(?:ALL|BAM|BOB|CUP|GEL|MAD|MOP|PEN|SOS|TOP|TRY)$/;
/** A sign with any capitals that say whose it is ("US $", "$ CA"), or else a word. */
const TOKEN =
  /(?:(?<!\p{L})[A-Z]{1,3} ?)?\p{Sc}(?: ?[A-Z]{2}(?!\p{L}))?|[円元원]|(?:(?![円元원])[\p{L}\p{M}])+(?:[./]\p{L}{1,2}(?!\p{L}))*\/?/gu;

let codes: ReadonlySet<string> | undefined;
const allCodes = (): ReadonlySet<string> => (codes ??= new Set(Intl.supportedValuesOf("currency")));

/** Whether ISO 4217 has the code. */
export const isCurrencyCode = (code: string): boolean => allCodes().has(code);

const bare = (sign: string): string => plainDigits(sign).replace("￥", "¥").replace(/[ .]/g, "");

function signsOf(currency: string, locale: string): string[] {
  return (["symbol", "narrowSymbol"] as const).map((currencyDisplay) => {
    const parts = new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay }).formatToParts(1);
    return bare(parts.find(({ type }) => type === "currency")?.value ?? currency);
  });
}

let signs: Map<string, string[]> | undefined;

/** The currencies that a sign stands for, anywhere in the world. */
export function meaningsOf(sign: string): string[] {
  if (!signs) {
    signs = new Map(Object.entries(INFORMAL).map(([sign, codes]) => [sign, codes.split(" ")]));
    for (const code of allCodes())
      for (const each of new Set(signsOf(code, "en"))) signs.set(each, [...(signs.get(each) ?? []), code]);
  }
  return signs.get(sign) ?? [];
}

/** A currency's code starts with its country's. "sv" implies Sweden, but "en" is written everywhere, so implies none. */
const homeOf = byLocale((locale) => {
  const { language, region } = new Intl.Locale(locale);
  const country = region ?? (language === "en" ? undefined : new Intl.Locale(locale).maximize().region);
  const own = [...allCodes()].filter((code) => code.slice(0, 2) === country);
  return own.map((code) => ({ code, signs: signsOf(code, locale) }));
});

/** The currencies that a token may stand for. The page's own region settles it where it can. */
function currenciesOf(token: string, locale: string | undefined): string[] {
  if (isCurrencyCode(token)) return [token];
  const meanings = meaningsOf(token);
  const home = locale ? homeOf(locale) : [];
  const own = home.find(({ code }) => meanings.includes(code)) ?? home.findLast(({ signs }) => signs.includes(token));
  if (own) return [own.code];
  // Other countries' pounds and won use these signs only on their own pages. A lone letter is more often a unit or a size.
  if (token === "£" || token === "₩") return [token === "£" ? "GBP" : "KRW"];
  if (/^[A-Z]$/.test(token)) return [];
  const [, before = "", sign, after = ""] = /^([A-Z]*)(\p{Sc})([A-Z]*)$/u.exec(token) ?? [];
  if (meanings.length > 0 || !sign || sign === token) return meanings;
  const named = [before, after].filter((letters) => letters.length > 1);
  const code = meaningsOf(sign).find((code) => named.some((letters) => code.startsWith(letters)));
  return code ? [code] : currenciesOf(sign, locale);
}

/**
 * The ISO 4217 code of the currency in a text, or `undefined`. A sign that several currencies share, such as $ or kr, is
 * read only if the text also has the code, or the language's region has such a currency.
 *
 * ```ts
 * readCurrency("12,50 €"); // "EUR"
 * readCurrency("$12.50", "en-CA"); // "CAD"
 * readCurrency("$12.50", "en"); // undefined
 * ```
 */
export function readCurrency(written: string, language?: string): string | undefined {
  const text = plainDigits(written.trim().slice(0, 1000)).replace(/\s+/g, " ").replaceAll("￥", "¥");
  if (/^[a-z]{3}$/i.test(text) && isCurrencyCode(text.toUpperCase())) return text.toUpperCase();
  const locale = localeOf(language);
  const found: { token: string; rank: number; currencies: string[] }[] = [];
  for (const { 0: word, index } of text.matchAll(TOKEN)) {
    const token = bare(word);
    const isBesideNumber =
      /\d(?:[.,:][-–—]+|[千万萬億亿천만억]| ?\p{L}{1,9}\.?(?= ))? ?$/u.test(
        text.slice(Math.max(0, index - 14), index),
      ) || /^\.? ?[-−]?[.,]?\d/.test(text.slice(index + word.length, index + word.length + 5));
    const standsAlone =
      token === bare(text) || /\p{Sc}/u.test(token) || (isCurrencyCode(token) && !WORDLIKE.test(token));
    const currencies = isBesideNumber || standsAlone ? currenciesOf(token, locale) : [];
    if (currencies.length > 0)
      found.push({ token, currencies, rank: isBesideNumber ? Number(WORDLIKE.test(token)) : 2 });
  }
  const [first] = found.sort((a, b) => a.rank - b.rank);
  if (!first) return undefined;
  // In "$12 CAD" the code says which dollar it is, whatever the page's region.
  const code = found.find(({ token }) => token !== first.token && meaningsOf(first.token).includes(token));
  return code?.token ?? (first.currencies.length === 1 ? first.currencies[0] : undefined);
}
