import { byLocale } from "./locale.ts";

/** Tried on a page whose own language, or English, does not have the name. */
const COMMON_LANGUAGES = "de de-AT fr es pt it nl sv da nb fi pl cs hr ro hu el tr ru uk id ar hi".split(" ");

/** Hebrew joins "in" to the month's name. */
const fold = (name: string): string =>
  name
    .replace(/^ב/, "")
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f.׳॰]/g, "");

/** Each month's names, alone and as a date inflects them. */
const namesIn = byLocale((locale) => {
  const names = new Map<string, number>();
  for (const month of ["long", "short"] as const) {
    for (const day of [undefined, "numeric"] as const) {
      const format = new Intl.DateTimeFormat(locale, { month, day, calendar: "gregory", timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === "month")?.value;
        // Catalan's is "de març" or "d’abril".
        if (name) names.set(fold(name.replace(/^de |^d’/, "")), index + 1);
      }
    }
  }
  return names;
});

/** The months that a word names in these languages. Sites shorten names in more ways than `Intl` does, as in "Sept". */
function monthsCalled(word: string, locales: string[]): Set<number> {
  const names = locales.flatMap((locale) => [...namesIn(locale)]);
  const exact = names.filter(([name]) => name === word);
  const found = exact.length > 0 || word.length < 3 ? exact : names.filter(([name]) => name.startsWith(word));
  return new Set(found.map(([, month]) => month));
}

/** A month's number by its name, unless languages disagree: "listopad" is November in Poland and October in Croatia. */
export function monthOf(name: string, locale: string | undefined): number | undefined {
  const word = fold(name);
  const known = (locale ? namesIn(locale).get(word) : undefined) ?? namesIn("en").get(word);
  if (known) return known;
  for (const locales of [[locale ?? "en"], ["en"], COMMON_LANGUAGES]) {
    const months = monthsCalled(word, locales);
    if (months.size > 0) return months.size === 1 ? [...months][0] : undefined;
  }
  return undefined;
}
