import { closest, oneLine } from "../page/layout.ts";
import { Region } from "../page/regions.ts";
import { best } from "../page/text.ts";
import { shortName } from "../page/things.ts";
import type { Scene } from "./scene.ts";

const NAMES = [
  ...["BackOrder", "Discontinued", "InStock", "InStoreOnly", "LimitedAvailability", "MadeToOrder"],
  ...["OnlineOnly", "OutOfStock", "PreOrder", "PreSale", "Reserved", "SoldOut"],
];
/** schema.org's names, and what Open Graph and shops' scripts write for them. */
const BY_SPELLING = new Map([
  ...NAMES.map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    true: "InStock",
    false: "OutOfStock",
    oos: "OutOfStock",
    onbackorder: "BackOrder",
    availablefororder: "BackOrder",
  }),
]);

/** Denials come first, since "not in stock" holds "in stock". */
const PHRASES: [name: string, phrases: string][] = [
  ["Discontinued", "discontinued|no longer available|nicht mehr (?:verfügbar|lieferbar)|снят с производства"],
  [
    "OutOfStock",
    "out of stock|sold out|unavailable|not (?:currently )?(?:in stock|available)|ausverkauft|vergriffen|nicht (?:verfügbar|lieferbar|auf lager|vorrätig)|" +
      "rupture de stock|épuisé|indisponible|non disponib[il]+e|agotado|sin (?:stock|existencias)|no (?:está )?disponible|esaurito|esgotado|indisponível|" +
      "uitverkocht|niet (?:op voorraad|leverbaar)|slut i lager|ikke på lager|u[dt]solgt|niedostępny|vyprodáno|není skladem|stoc epuizat|tükendi|stokta yok|нет в наличии|немає в наявності|在庫切れ|在庫なし|売り切れ|缺货|缺貨|售完|품절",
  ],
  ["PreOrder", "pre-?order|vorbestell\\S*|précommande|preventa|preordin\\S+|предзаказ"],
  ["BackOrder", "back-?order(?:ed)?|под заказ"],
  [
    "InStock",
    "in stock|auf lager|vorrätig|sofort (?:lieferbar|verfügbar|versandfertig)|en stock|disponibilità immediata|em estoque|em stock|op voorraad|i lager|på lager|varastossa|w magazynie|skladem|na sklade|[iî]n stoc|raktáron|stokta|в наличии|в наявності|在庫あり|有货|現貨|" +
      "(?<=^|: ?)(?:available|verfügbar|lieferbar|disponible|disponibile|disponível|dostępny)(?=[.!]?$|,)",
  ],
];
const PATTERNS = PHRASES.map(
  ([name, phrases]) => [name, new RegExp(`(?<![a-z])(?:${phrases})(?![a-z])`, "i")] as const,
);
const ANY_PHRASE = new RegExp(PHRASES.map(([, phrases]) => phrases).join("|"), "gim");
/** As in "Tell me when it is back in stock". */
const CONDITION = /\b(?:when|if|back in|once|wenn|sobald|quand|cuando|quando)\b|\?/i;

const inWords = (text: string): string | undefined => PATTERNS.find(([, pattern]) => pattern.test(text))?.[0];

/** schema.org's name for a value in a page's data. */
export function availabilityIn(text: string | undefined): string | undefined {
  return text ? (BY_SPELLING.get(shortName(text).toLowerCase().replace(/[ _-]/g, "")) ?? inWords(text)) : undefined;
}

/** What the page says about its stock, in a short line near the headline. A button to buy does not say that there is any. */
export function shownAvailability(scene: Scene): string | undefined {
  const { layout } = scene.page;
  const text = layout.text.slice(scene.from, scene.to);
  const lines = [...text.matchAll(ANY_PHRASE)].slice(0, 50).flatMap(({ index }) => {
    const box = layout.boxAt(scene.from + index);
    const line = oneLine(layout.rawText(box, 120));
    const distance = Math.abs(scene.regions.distanceTo(scene.from + index));
    const isNamed = closest(box, ({ names }) => /stock|availab|inventory/i.test(names), 2) !== undefined;
    // One size may be sold out, and themes keep a badge ready for when the whole product is.
    const aside = isNamed ? /swatch|variant-|badge/i : /swatch|variant-|badge|size/i;
    const isAside = closest(box, ({ tag, names }) => tag === "label" || aside.test(names), 2);
    if (!line || isAside || CONDITION.test(line) || scene.isElsewhere(box) || scene.regions.isIn(box, Region.hidden))
      return [];
    return isNamed || distance < 1000 ? [{ name: inWords(line), score: Number(isNamed) - distance / 1000 }] : [];
  });
  return best(lines)?.name;
}
