import { isHtml, type Source } from "@crawl/html";
import { headlineOf } from "../page/headline.ts";
import { imageOf } from "../page/image.ts";
import { detached, type ExtractOptions, Page } from "../page/page.ts";
import { firstOf } from "../page/text.ts";
import { textOf } from "../page/things.ts";
import { shownAvailability } from "./availability.ts";
import { shownCodes, shownGtin, skuOf } from "./codes.ts";
import { declaredFacts, declaredProducts, openGraphFacts, ownProducts } from "./declared.ts";
import { shownBrand, shownDescription } from "./details.ts";
import { isProductPage } from "./kind.ts";
import { mainPrice, settlePrice } from "./price.ts";
import { Scene } from "./scene.ts";
import { shownPrices } from "./shown-prices.ts";
import { stateFacts } from "./state.ts";

/** The product that a page offers. A value that the page does not give is `null`. */
export interface Product {
  name: string | null;
  /** What it costs now. Of a range, this is the lowest price. */
  price: number | null;
  /** The higher price from before a reduction, or the list price. */
  regularPrice: number | null;
  /** The price's ISO 4217 code, such as `EUR`. */
  currency: string | null;
  /** One of schema.org's names, such as `InStock`, `OutOfStock` or `PreOrder`. */
  availability: string | null;
  /** The shop's code for it. */
  sku: string | null;
  /** Its barcode number (EAN, UPC or ISBN), if the check digit is right. */
  gtin: string | null;
  brand: string | null;
  /** The address of its main picture. */
  image: string | null;
  /** Plain text. */
  description: string | null;
}

/** A function that is called when its value is first wanted, and never again. */
function once<T>(find: () => T): () => T {
  let found: [T] | undefined;
  return () => {
    found ??= [find()];
    return found[0];
  };
}

/**
 * Reads the product on a page, with no selectors, by checking the page's data against what it shows. It gives
 * `undefined` for a page that is no single product's, such as a category or an article.
 *
 * ```ts
 * const product = extractProduct({ url, body });
 * console.log(product?.name, product?.price, product?.currency);
 * ```
 */
export function extractProduct(source: Source, options?: ExtractOptions): Product | undefined;
/** As a callback: `pages.map(extractProduct)`. */
export function extractProduct(source: Source): Product | undefined;
export function extractProduct(source: Source, options: ExtractOptions = {}): Product | undefined {
  if (!isHtml(source)) return undefined;
  const page = new Page(source, options);
  const candidates = declaredProducts(page);
  const [likeliest] = ownProducts(page, candidates, page.title ?? "");
  const headline = headlineOf(page, textOf(likeliest?.name));
  const products = ownProducts(page, candidates, headline.text ?? "");
  const scene = new Scene(page, headline.box);
  const [prices, codes] = [shownPrices(scene), shownCodes(scene)];
  const shownPrice = mainPrice(prices);
  const declared = products.length > 0 ? declaredFacts(page, products, shownPrice?.value) : undefined;
  const name = declared?.name ?? headline.text;
  const sources = [...(declared ? [declared] : []), openGraphFacts(page), ...stateFacts(page, name ?? "")];

  const sku = once(() => skuOf(scene, sources, codes));
  const availability = once(() => firstOf(sources, (facts) => facts.availability) ?? shownAvailability(scene));
  const hasStatedPrice = sources.some((facts) => facts.prices.length > 0);
  if (!isProductPage(scene, { declared, hasStatedPrice, shownPrice, shownCodes: codes, sku, availability }))
    return undefined;

  const { price, regularPrice, currency } = settlePrice(page, sources, prices);
  return detached({
    name: name ?? null,
    price: price ?? null,
    regularPrice: regularPrice ?? null,
    currency: currency ?? null,
    availability: availability() ?? null,
    sku: sku() ?? null,
    gtin: firstOf(sources, (facts) => facts.gtin) ?? shownGtin(scene) ?? null,
    brand: firstOf(sources, (facts) => facts.brand) ?? shownBrand(scene) ?? null,
    image: imageOf(page, scene.regions, declared?.images ?? [], name) ?? null,
    description: declared?.description ?? shownDescription(scene) ?? page.meta("og:description", "description") ?? null,
  });
}
