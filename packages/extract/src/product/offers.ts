import type { Page } from "../page/page.ts";
import { firstOf } from "../page/text.ts";
import { hasType, isThing, type Thing, textOf } from "../page/things.ts";
import { availabilityIn } from "./availability.ts";
import type { Facts } from "./facts.ts";
import { currencyIn, pricesIn } from "./values.ts";

/** One way to buy a product or one of its variants. */
export interface Offer extends Facts {
  product: Thing;
  offer: Thing;
}

const FORMER_PRICE = /ListPrice|Strikethrough|MSRP|SRP|RegularPrice/i;
const MOST_OFFERS = 500;

/** Shops misspell the case of properties, as in "Price" and "pricecurrency". */
const property = (thing: Thing, name: string): unknown =>
  thing[name] ?? thing[name.toLowerCase()] ?? thing[name.charAt(0).toUpperCase() + name.slice(1)];

function read({ things, language }: Page, product: Thing, offer: Thing, parent: Thing = {}): Offer {
  const specifications = things.valuesOf(offer, "priceSpecification").slice(0, 20).filter(isThing);
  const former = specifications.find(({ priceType }) => FORMER_PRICE.test(textOf(priceType) ?? ""));
  // Prices for members, for delivery and by the kilogram are not what the product costs.
  const current = specifications
    .filter((each) => each !== former && !each.validForMemberTier && !hasType(each, /Delivery|Payment/))
    .sort((a, b) => Number("referenceQuantity" in a) - Number("referenceQuantity" in b));
  const holders = [offer, ...current];
  const written = [
    ...holders.map((each) => property(each, "price")),
    property(offer, "lowPrice"),
    current[0]?.minPrice,
  ];
  return {
    product,
    offer,
    prices: written.map((price) => pricesIn(price, language)).find((prices) => prices.length > 0) ?? [],
    isRange: hasType(offer, /^AggregateOffer$/i) || "lowPrice" in offer,
    regularPrice: pricesIn(former?.price, language)[0],
    currency: firstOf([...holders, parent], (each) =>
      currencyIn(
        property(each, "priceCurrency") ?? each.currency ?? (/^[\d.,]*$/.test(String(each.price)) ? "" : each.price),
        language,
      ),
    ),
    availability: firstOf([offer, parent, product], (each) => availabilityIn(textOf(property(each, "availability")))),
  };
}

/** The offers of these products. An AggregateOffer stands for those in it, or else for its lowest price. */
export function offersOf(page: Page, products: Thing[]): Offer[] {
  const inside = (thing: Thing) =>
    ["offers", "Offers", "offer", "offerDetails"]
      .flatMap((key) => page.things.valuesOf(thing, key).slice(0, MOST_OFFERS))
      .filter(isThing);
  const offers: Offer[] = [];
  for (const product of products) {
    // Some shops put the price on the product itself.
    const own = inside(product);
    for (const offer of own.length > 0 ? own : [product]) {
      if (offers.length >= MOST_OFFERS) return offers;
      const members = inside(offer).map((member) => read(page, product, member, offer));
      offers.push(...(members.some(({ prices }) => prices.length > 0) ? members : [read(page, product, offer)]));
    }
  }
  return offers;
}

/** The offer that the page's URL chooses, as `?variant=12` does, if it chooses only some of them. */
export function offerInUrl({ url, resolve }: Page, offers: Offer[]): Offer | undefined {
  if (!url) return undefined;
  const values = new Set([...url.searchParams.values(), ...url.pathname.split("/")]);
  const isChosen = (thing: Thing) => {
    const address = textOf(thing.url);
    const own = address ? resolve(address) : undefined;
    const isHere =
      own?.pathname === url.pathname &&
      [...own.searchParams].every(([key, value]) => url.searchParams.get(key) === value);
    return isHere || values.has(textOf(thing.sku) ?? "/");
  };
  const chosen = offers.filter(({ offer, product }) => isChosen(offer) || (!offer.url && isChosen(product)));
  return chosen.length === 1 ? chosen[0] : undefined;
}
