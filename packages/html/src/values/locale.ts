const isDigit = (code: number): boolean => /\p{Nd}/u.test(String.fromCodePoint(code));

/** Unicode keeps each script's digits in a row, from 0 to 9. */
function digitValue(digit: string): string {
  const code = digit.codePointAt(0) as number;
  let zero = code;
  while (isDigit(zero - 1)) zero--;
  return String((code - zero) % 10);
}

/** Spells the digits of any script in ASCII, makes every kind of space a plain one, and drops invisible marks. */
export function plainDigits(text: string): string {
  if (!/\P{ASCII}/u.test(text)) return text;
  return text
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/(?![0-9])\p{Nd}/gu, digitValue);
}

const remembered = new Map<string, string | undefined>();

/** A page's language as a tag that `Intl` knows, so that it never falls back on the machine's own. */
export function localeOf(language: string | undefined): string | undefined {
  if (!language) return undefined;
  if (remembered.size > 500) remembered.clear();
  if (!remembered.has(language)) {
    const tag = /^\s*([a-z]{2,3}(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?)(?![a-z])/i.exec(language)?.[1];
    remembered.set(language, tag && Intl.NumberFormat.supportedLocalesOf(tag.replaceAll("_", "-"))[0]);
  }
  return remembered.get(language);
}

/** Remembers what a function gives for each locale, since `Intl`'s objects are slow to make. */
export function byLocale<T>(make: (locale: string) => T): (locale: string) => T {
  const made = new Map<string, T>();
  return (locale) => {
    if (made.size > 500) made.clear();
    if (!made.has(locale)) made.set(locale, make(locale));
    return made.get(locale) as T;
  };
}
