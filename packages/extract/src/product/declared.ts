import type { Box } from "../page/layout.ts";
import type { Page } from "../page/page.ts";
import { best, firstOf, lettersOf, likenessTo, withoutMarkup } from "../page/text.ts";
import { hasType, isThing, listOf, type Thing, textOf, thingsIn } from "../page/things.ts";
import { availabilityIn } from "./availability.ts";
import type { Facts } from "./facts.ts";
import { type Offer, offerInUrl, offersOf } from "./offers.ts";
import { codeIn, currencyIn, gtinIn, gtinOf, pricesIn } from "./values.ts";

const PRODUCT = /^(?:Product(?:Group|Model)?|IndividualProduct|SomeProducts|Vehicle|Car|Motorcycle)$/i;
/** These are products where they are on offer. */
const WORK = /^(?:Book|Audiobook|VideoGame|SoftwareApplication|MusicAlbum)$/;
/** Properties that lead from a page's subject to other things. */
const MENTIONS = /^(?:itemListElement|itemReviewed|mentions|hasOfferCatalog|makesOffer|isRelatedTo|isSimilarTo)$/;
const MOST_PRODUCTS = 500;

const isProduct = (thing: Thing): boolean => hasType(thing, PRODUCT) || ("offers" in thing && hasType(thing, WORK));

/** The products in a page's structured data that may be its subject. */
export function declaredProducts({ things }: Page): Thing[] {
  const inside = (thing: Thing) =>
    isProduct(thing) || thing.itemOffered
      ? []
      : Object.keys(thing).flatMap((key) => (MENTIONS.test(key) ? [] : [thing[key]]));
  const products = thingsIn(things.roots, inside).flatMap((thing) => {
    const [offered] = things.valuesOf(thing, "itemOffered").filter(isThing);
    return isProduct(thing) ? [thing] : offered && isProduct(offered) ? [{ offers: thing, ...offered }] : [];
  });
  return products.slice(0, MOST_PRODUCTS);
}

/** Of those, the page's own: one product, told in one syntax or several, or its variants. */
export function ownProducts(page: Page, products: Thing[], headline: string): Thing[] {
  const likenesses = [headline, page.meta("og:title") ?? page.title ?? ""].map(likenessTo);
  const paths = [page.url?.pathname, page.canonical?.pathname];
  const names = products.map(({ name }) => textOf(name) ?? "");
  const isAlone = new Set(names.filter(Boolean)).size <= 1;
  const scored = products.map((product, at) => {
    const name = names[at] as string;
    const address = textOf(product.url) ?? textOf(listOf(product.offers).find(isThing)?.url);
    const path = address && page.url && page.resolve(address)?.pathname;
    const likeness = Math.max(...likenesses.map((likeness) => likeness(name)));
    const isHere = paths.includes(path) && path !== undefined;
    const score = likeness + (isHere ? 0.5 : path ? -0.35 : 0) + (isAlone ? 0.5 : 0);
    return { product, name: lettersOf(name), isHere, likeness, score };
  });
  const top = best(scored);
  if (!top || top.score < 0.5) return [];
  // A category may hold just one product, whose name then links to its own page.
  const isTeaser = (box: Box) => lettersOf(page.layout.textOf(box)) === top.name && page.leadsAway(box);
  if (top.name && !top.isHere && top.likeness < 0.3 && page.layout.all("a").some(isTeaser)) return [];
  const isSame = ({ name, isHere, score }: typeof top) =>
    isHere ? score > top.score - 0.5 : name === top.name || (name === "" && isAlone);
  return [top, ...scored.filter((other) => other !== top && isSame(other))].map(({ product }) => product);
}

/** What structured data says. Of several variants, it gives the one in the URL, or else the one whose price is shown. */
export function declaredFacts(page: Page, products: Thing[], shownPrice: number | undefined): Facts {
  const { things } = page;
  const variants = products
    .flatMap((product) => things.valuesOf(product, "hasVariant").slice(0, MOST_PRODUCTS))
    .filter(isThing);
  const all = offersOf(page, [...variants, ...products]);
  const priced = all.filter(({ prices }) => prices.length > 0);
  const offers = priced.length > 0 ? priced : all;
  const codeOf = ({ offer, product }: Offer) => codeIn(offer.sku) ?? codeIn(product.sku);
  const inUrl = offerInUrl(page, offers);
  const scoreOf = ({ prices, availability }: Offer) =>
    Number(prices.includes(shownPrice ?? 0)) * 2 + Number(availability === "InStock");
  const chosen = inUrl ?? best(offers.map((offer) => ({ ...offer, score: scoreOf(offer) })));
  const isOneOfMany = !inUrl && new Set(offers.map(codeOf).filter(Boolean)).size > 1;
  // One variant's codes are not those of the whole product.
  const groups = products.filter((product) => products.length === 1 || "hasVariant" in product);
  const holders = isOneOfMany ? groups : chosen ? [chosen.offer, chosen.product, ...products] : products;
  const described = inUrl ? [inUrl.product, ...products] : [...products, ...variants.slice(0, 1)];
  return {
    ...chosen,
    prices: chosen?.prices ?? [],
    currency: chosen?.currency ?? firstOf(all, ({ currency }) => currency),
    availability: chosen?.availability ?? (inUrl ? undefined : firstOf(all, ({ availability }) => availability)),
    name: firstOf(described, ({ name }) => textOf(name)),
    sku: firstOf(holders, ({ sku }) => codeIn(sku)),
    otherCode:
      firstOf(holders, ({ productGroupID }) => codeIn(productGroupID)) ??
      (chosen && codeOf(chosen)) ??
      firstOf(holders, ({ productID, mpn }) => codeIn(productID) ?? codeIn(mpn)),
    gtin: firstOf(
      holders,
      (holder) =>
        gtinOf(holder) ?? (/^(?:isbn|ean|upc)/i.test(String(holder.productID)) ? gtinIn(holder.productID) : undefined),
    ),
    brand: firstOf(["brand", "manufacturer"], (key) =>
      firstOf(described, (product) => textOf(things.valuesOf(product, key))),
    ),
    images: described.flatMap((product) => things.imagesOf(product)),
    description: firstOf(described, ({ description }) => {
      const [text] = listOf(description);
      return (typeof text === "string" && withoutMarkup(text).trim()) || undefined;
    }),
  };
}

/** What Open Graph's product tags say. */
export function openGraphFacts(page: Page): Facts {
  const tag = (...names: string[]) =>
    page.meta(...names.flatMap((name) => [`product:${name}`, `og:${name}`, `og:product:${name}`]));
  const [sale, usual] = [tag("sale_price:amount"), tag("price:amount", "price")].map((price) =>
    pricesIn(price, page.language),
  );
  return {
    prices: (sale?.length ? sale : usual) ?? [],
    regularPrice: pricesIn(tag("original_price:amount", "price:standard_amount"), page.language)[0] ?? usual?.[0],
    currency: currencyIn(tag("sale_price:currency", "price:currency"), page.language),
    availability: availabilityIn(tag("availability")),
    sku: codeIn(tag("sku")),
    otherCode: codeIn(tag("retailer_item_id", "retailer_part_no")),
    gtin: gtinIn(tag("gtin", "ean", "upc", "isbn")),
    brand: tag("brand"),
  };
}
