import { type Amount, currencyAfter, currencyBefore } from "./amounts.ts";
import { meaningsOf } from "./currency.ts";
import { byLocale, localeOf } from "./locale.ts";

type Language = () => string | undefined;

/** Arabic's decimal mark. It never groups, so it stands in for any mark that is known to start a fraction. */
export const POINT = "٫";

const decimalMarkOf = byLocale((locale) => new Intl.NumberFormat(locale, { numberingSystem: "latn" }).format(0.5)[1]);

/** The mark that starts a fraction in a currency's own country, unless its prices have three decimals. */
const markAtHome = byLocale((currency) => {
  const { language, region } = new Intl.Locale(`und-${currency.slice(0, 2)}`).maximize();
  const { maximumFractionDigits } = new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions();
  return maximumFractionDigits === 3 ? undefined : decimalMarkOf(localeOf(`${language}-${region}`) ?? "en");
});

/** Whether a price is written in its currency's way, whatever the page's language: "Rp 15.000" or "$1,299". */
function groupsAtHome(mark: string, { currency = "", before }: Amount): boolean {
  const sign = currency.replace(/[-−\s.]/g, "");
  const signLeads = currencyBefore(before) !== undefined;
  if (/^(?:€|EUR)$/.test(sign)) return mark === "." && !signLeads;
  if (/^[$£]$/.test(sign)) return mark === "," && signLeads;
  const marks = meaningsOf(sign).map(markAtHome);
  return marks.length > 0 && marks.every((home) => home !== undefined && home !== mark);
}

/** Whether the mark in "1.299" or "1,299" groups thousands. */
function groups(mark: string, amount: Amount, language: string | undefined): boolean {
  const { currency } = amount;
  const locale = localeOf(language);
  if (locale) return decimalMarkOf(locale) !== mark || (currency !== undefined && groupsAtHome(mark, amount));
  // With no language it is read as English, but "1.299 €" is not: few prices have three decimals.
  return (
    mark === "," || (currency !== undefined && !/^\s*(?:(?:US|CA|AU?)?[$£]|USD|GBP|[KBOJ][WHMO][DR])/.test(currency))
  );
}

/** The digits as JavaScript writes them, unless their marks make no number, as a date's or a version's do not. */
export function withoutGrouping(amount: Amount, language: Language): string | undefined {
  const { digits, after } = amount;
  const marks: string[] = digits.match(/\D/g) ?? [];
  const last = marks.at(-1);
  if (last === undefined) return digits;
  let hasFraction = /[.,٫]/.test(last) && marks.indexOf(last) === marks.length - 1;
  // In "1.299,-" the dash stands for the fraction.
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits))
    hasFraction = !/^[.,:][-–—]/.test(after) && !groups(last, amount, language());
  const point = hasFraction ? digits.lastIndexOf(last) : digits.length;
  const whole = digits.slice(0, point);
  // India groups by twos, after the first thousand.
  if (!/^(?:\d*|\d{1,3}(\D)(?:\d{2,3}\1)*\d{3})$/.test(whole)) return undefined;
  return `${whole.replace(/\D/g, "")}.${digits.slice(point + 1)}0`;
}

const PARTED = /(?<=\d)(?<![.,]\d\d?)(?:\s\s?[.,]\s?\s?|[.,]\s\s?)(?=\d\d(?![\d%]|[.,] ?\d))/g;

/** Closes the gap in "130, 38 zł", which a shop leaves by putting the cents in an element of their own. */
export function joinCents(text: string, language: Language): string {
  return text.replace(PARTED, (gap: string, index: number) => {
    const before = text.slice(Math.max(0, index - 30), index).replace(/\d(?:[\d.,' ]*\d)?$/, "");
    const after = text.slice(index + gap.length + 2, index + gap.length + 14);
    // In "$5. 10 left" the second number counts something else.
    if (currencyBefore(before)) return /^ ?\p{L}/u.test(after) && !currencyAfter(after) ? gap : POINT;
    if (!currencyAfter(after)) return gap;
    // In "Pack of 2, 15 €" the comma is an English one.
    const locale = /\p{L} $/u.test(before) ? (localeOf(language()) ?? "en") : undefined;
    return !locale || decimalMarkOf(locale) === gap.trim() ? POINT : gap;
  });
}
