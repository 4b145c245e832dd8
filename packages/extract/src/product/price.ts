import { readCurrency } from "@crawl/html/values";
import type { Page } from "../page/page.ts";
import { best, firstOf } from "../page/text.ts";
import type { Facts } from "./facts.ts";
import type { ShownPrice } from "./shown-prices.ts";
import { stateCurrency } from "./state.ts";

/** The scores that a shown price needs to count at all, to suggest a product page, and to overrule the page's data. */
const CREDIBLE = 1.5;
export const LIKELY = 3;
export const CERTAIN = 4;
/** How many characters may lie between a price and the one that it replaces. */
const BESIDE = 80;

const isPayable = ({ kind }: ShownPrice): boolean => kind === "current" || kind === "regular";
const isSame = (a: number, b: number): boolean => Math.abs(a - b) < 0.0075;
const gapBetween = (a: ShownPrice, b: ShownPrice): number => Math.max(a.start - b.end, b.start - a.end);

/** Whether `higher` is shown as what the product cost before it was reduced to `lower`. */
function isReduced(higher: ShownPrice, lower: ShownPrice): boolean {
  if (higher.value <= lower.value || !isPayable(lower) || Math.abs(higher.score - lower.score) > 3) return false;
  if (higher.kind === "former" || higher.kind === "regular") return gapBetween(higher, lower) < BESIDE;
  // With nothing between two prices in one currency, a style sheet strikes the higher one out.
  const signOf = ({ text }: ShownPrice) => text.replace(/[\d\s.,]/g, "");
  return (
    higher.kind === "current" &&
    gapBetween(higher, lower) < 3 &&
    signOf(higher) === signOf(lower) &&
    Math.abs(higher.score - lower.score) < 0.9
  );
}

/** The price that the page shows as the one to pay. */
export function mainPrice(shown: ShownPrice[]): ShownPrice | undefined {
  const top = best(shown.filter(isPayable));
  if (!top || top.score < CREDIBLE) return undefined;
  return shown.find((other) => isReduced(top, other)) ?? top;
}

/** A sign such as $ is read by the site's country. That says more than its language, which themes leave at "en-US". */
function currencyOf(page: Page, text: string): string | undefined {
  const country = /\.(?!co$|io$|tv$|me$|ai$|eu$)([a-z]{2})$/.exec(page.url?.hostname ?? "")?.[1]?.toUpperCase();
  const certain = readCurrency(text);
  if (certain) return certain;
  const language = page.language?.split("-")[0] ?? "en";
  return (
    stateCurrency(page) ??
    (country && readCurrency(text, `${language}-${country}`)) ??
    readCurrency(text, page.language)
  );
}

/** Settles the price between what the page's data says, most trusted first, and what the page shows. */
export function settlePrice(page: Page, sources: Facts[], shown: ShownPrice[]) {
  const main = mainPrice(shown);
  const priced = sources.filter(({ prices }) => prices.length > 0);
  const showing = ({ prices }: Facts) => {
    const readings = [...prices, ...prices.filter(Number.isInteger).map((price) => price / 100)];
    const matches = shown.filter(
      (each) => each.kind !== "former" && readings.some((price) => isSame(price, each.value)),
    );
    // Data often keeps the price from before a reduction.
    return best(
      matches.filter(
        (each) => !(main && isReduced(each, main)) && (isPayable(each) || !main) && (each.score > 0 || !main),
      ),
    );
  };
  const stated = priced.find(({ isDoubtful }) => !isDoubtful);
  const isStatedFormer = shown.some((each) => main && isReduced(each, main) && stated?.prices.includes(each.value));
  const chosen =
    firstOf(priced, showing) ?? (main && (!stated || isStatedFormer || main.score >= CERTAIN) ? main : undefined);
  const price = chosen?.value ?? stated?.prices[0];
  if (price === undefined) {
    if (priced[0])
      page.warn(`has the price ${priced[0].prices[0]} only in a script, which does not say whether it counts cents`);
    return {};
  }

  const agreeing = sources.filter(({ prices }) =>
    prices.some((each) => isSame(each, price) || isSame(each / 100, price)),
  );
  const beside = shown
    .filter(({ value }) => isSame(value, price))
    .sort((a, b) => b.score - a.score)
    .slice(0, 5);
  const regularPrice =
    firstOf(beside, (lower) => shown.find((higher) => isReduced(higher, lower))?.value) ??
    firstOf(agreeing, ({ prices: [first = price], regularPrice = 0 }) =>
      regularPrice > first ? regularPrice / Math.round(first / price || 1) : undefined,
    );
  const declared = (among: Facts[]) => firstOf(among, ({ currency }) => currency);
  const currency =
    declared(agreeing) ??
    (chosen && readCurrency(chosen.text)) ??
    declared(sources) ??
    currencyOf(page, chosen?.text ?? "");
  return { price, regularPrice: regularPrice && Number.isFinite(regularPrice) ? regularPrice : undefined, currency };
}
