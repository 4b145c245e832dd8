import { contentOf, type Page } from "../page/page.ts";
import { firstOf, likenessTo } from "../page/text.ts";
import { isThing, listOf, type Thing, textOf } from "../page/things.ts";
import { availabilityIn } from "./availability.ts";
import type { Facts } from "./facts.ts";
import { objectsNaming } from "./script-objects.ts";
import { codeIn, currencyIn, gtinOf, pricesIn } from "./values.ts";

const PRICE_KEYS =
  "saleprice finalprice currentprice specialprice sellingprice price pricecents priceincents pricing prices".split(" ");
const AMOUNT_KEYS = "centamount cents amount value current final sale now gross price".split(" ");
const REGULAR_KEYS = "compareatprice regularprice listprice originalprice oldprice wasprice".split(" ");
const CURRENCY = /currency(?:_?(?:iso_?)?code)?\\?["']?\s?[:=]\s?(?:\{"active":)?\\?["']([A-Z]{3})\\?["']/gi;

/** An object with its keys in one spelling: `compare_at_price` and `compareAtPrice` become `compareatprice`. */
const folded = (thing: Thing): Thing =>
  Object.fromEntries(Object.entries(thing).map(([key, value]) => [key.toLowerCase().replace(/[-_]/g, ""), value]));

/** The amount under one of the keys, which may be an object such as `{ amount, currency }`. */
function amountIn(thing: Thing, keys: string[], depth = 0): { value: unknown; key: string; holder: Thing } | undefined {
  return firstOf(keys, (key) => {
    const value = thing[key];
    if (isThing(value)) return depth < 2 ? amountIn(folded(value), AMOUNT_KEYS, depth + 1) : undefined;
    return pricesIn(value, undefined).length > 0 ? { value, key, holder: thing } : undefined;
  });
}

function factsIn({ url, language }: Page, product: Thing): Facts {
  const variants = listOf(product.variants).slice(0, 500).filter(isThing).map(folded);
  const inUrl = variants.find(({ id }) => [...(url?.searchParams.values() ?? [])].includes(String(id)));
  const variant = inUrl ?? variants.find(({ available }) => available !== false) ?? variants[0] ?? {};
  const holders = inUrl || variants.length === 1 ? [variant, product] : [product];
  const price = firstOf([...holders, variant], (holder) => amountIn(holder, PRICE_KEYS));
  const regular = firstOf([...holders, variant], (holder) => amountIn(holder, REGULAR_KEYS));
  const isWhole = /^\d+$/.test(String(price?.value));
  // Storefronts that have a "compare at" price count in cents wherever they write a whole number.
  const isCents = price && isWhole && (price.key.includes("cent") || "compareatprice" in price.holder);
  const unit = 10 ** Number(price?.holder.fractiondigits ?? price?.holder.currencyminorunit ?? (isCents ? 2 : 0));
  const [prices = [], regulars = []] = [price, regular].map((each) =>
    pricesIn(each?.value, language).map((amount) => amount / unit),
  );
  const isAvailable = firstOf(holders, (each) =>
    [each.available, each.instock, each.availableforsale].find((flag) => typeof flag === "boolean"),
  );
  return {
    prices,
    isDoubtful: isWhole && unit === 1 && Number(prices[0]) >= 1000,
    regularPrice: regulars[0],
    currency: firstOf([price?.holder, product], (each) => currencyIn(each?.currency ?? each?.currencycode, language)),
    availability: availabilityIn(textOf(product.availability ?? product.stockstatus) ?? isAvailable?.toString()),
    sku: firstOf(holders, ({ sku }) => codeIn(sku)),
    otherCode: codeIn(variant.sku),
    gtin: firstOf(holders, gtinOf),
    brand: textOf(product.brand ?? product.brandname ?? product.vendor ?? product.manufacturer),
  };
}

/** What the page's scripts say in objects that bear the product's name. */
export function stateFacts(page: Page, name: string): Facts[] {
  const likeness = likenessTo(name);
  const scripts = page.layout.all("script").filter(({ element }) => !element.attribs.type?.includes("ld+json"));
  return objectsNaming(scripts.map(contentOf), name)
    .map(folded)
    .filter((thing) => likeness(textOf(thing.name ?? thing.title ?? thing.productname ?? thing.itemname) ?? "") > 0.9)
    .map((thing) => factsIn(page, thing));
}

/** The currency that the page's scripts and forms name, if they name only one. */
export function stateCurrency({ layout }: Page): string | undefined {
  const codes = new Set<string | undefined>();
  for (const { element } of layout.all("input")) {
    const { type, name = "", value = "" } = element.attribs;
    if (type === "hidden" && /currency/i.test(name) && /^[A-Z]{3}$/.test(value)) codes.add(value);
  }
  if (codes.size === 0)
    for (const script of layout.all("script"))
      for (const [, code] of contentOf(script).matchAll(CURRENCY)) codes.add(code);
  return codes.size === 1 ? currencyIn([...codes], undefined) : undefined;
}
