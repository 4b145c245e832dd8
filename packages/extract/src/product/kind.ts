import { type Box, closest } from "../page/layout.ts";
import { hasType } from "../page/things.ts";
import type { Code } from "./codes.ts";
import type { Facts } from "./facts.ts";
import { CERTAIN, LIKELY } from "./price.ts";
import type { Scene } from "./scene.ts";
import type { ShownPrice } from "./shown-prices.ts";

const BUY_WORDS = new RegExp(
  [
    "add to (?:my |shopping )?(?:cart|bag|basket|trolley)|buy(?: it)? now|^buy$|pre-?order|in den (?:warenkorb|einkaufswagen)|zum warenkorb hinzu|(?:jetzt|sofort) kaufen",
    "ajouter au panier|^acheter|(?:añadir|agregar|adicionar) (?:al|a la|ao|à) (?:carr|cesta|bolsa|sacola)|^comprar|aggiungi al carrello|^acquista",
    "(?:in|aan) (?:de )?winkel(?:wagen|mand)|l[æäe]gg? i (?:varukorg|kundvagn|kurv|handle)|^k[öø]p|^køb|ostoskoriin|ostukorvi|do koszyka|do košík|^koupit|kosárba|adaug[aă] [iî]n co[sșş]|sepete ekle",
    "в корзину|^купит[ьи]|до кошика|στο καλάθι|أضف إلى|הוסף לסל|カートに(?:入れる|追加)|加入[购購]物[车車]|立即[购購][买買]|장바구니 ?담기|구매하기|바로 ?구매|thêm vào giỏ",
  ].join("|"),
  "i",
);
const BUY_NAME =
  /add[-_]?to[-_]?(?:cart|bag|basket)|(?:cart|basket)[-_/]add|buy[-_]?(?:now|button|btn|box)|btn[-_]buy/i;
const ORDERING = /\?|cart|carr[ie]|basket|bag\b|korb|panier|checkout|order|\/buy|buy[-_]/i;
const BASKET =
  /^(?:(?:your|my|ihr|dein|mein|mon|votre|mi|tu) )?(?:shopping )?(?:cart|basket|bag|checkout|wish ?list|warenkorb|panier|carrito|carrello|carrinho|winkelwagen|koszyk|корзина)(?: ?\(.*)?$/i;
const ARTICLE = /(?:Article|BlogPosting|^Recipe)$/;

/** Whether the page has a control to buy its own subject with. */
function hasBuyControl(scene: Scene): boolean {
  const { layout } = scene.page;
  const buys = (box: Box) => {
    const { name = "", action = "", type, value = "" } = box.element.attribs;
    const words = type === "submit" && box.tag === "input" ? value : layout.textOf(box, 60);
    return BUY_WORDS.test(words) || BUY_NAME.test(`${box.names} ${name} ${action}`);
  };
  // A link to another site's shop is an advertisement, and a banner's "Buy now" leads to a category.
  const isAdvert = (box: Box) => {
    const { href = "" } = box.element.attribs;
    if (!scene.page.leadsAway(box)) return false;
    if (/^https?:/.test(href) && scene.page.resolve(href)?.host !== scene.page.url?.host) return true;
    return !ORDERING.test(`${href} ${box.names} ${layout.textOf(box, 60)}`);
  };
  const controls = layout.all("button", "input", "form", "a").filter((box) => scene.reaches(box));
  return controls.slice(0, 2000).some((box) => buys(box) && !isAdvert(box) && !scene.isElsewhere(box));
}

/** Whether the page has cards of several products, other than those that it suggests beside its own. */
function listsProducts(scene: Scene): boolean {
  const isSuggestion = ({ names }: Box) => /related|recommend|similar|sell/i.test(names);
  return scene.amounts.filter(({ box }) => scene.isInCard(box) && !closest(box, isSuggestion, 15)).length >= 3;
}

/** What was found of a product. */
export interface Evidence {
  /** What structured data says of the page's own product, if it has one. */
  declared: Facts | undefined;
  /** Whether any of the page's data gives its subject a price. */
  hasStatedPrice: boolean;
  shownPrice: ShownPrice | undefined;
  shownCodes: Code[];
  sku: () => string | undefined;
  availability: () => string | undefined;
}

/** Whether a page is about one product that it offers, and is not a list of products or an article about one. */
export function isProductPage(
  scene: Scene,
  { declared, hasStatedPrice, shownPrice, shownCodes, sku, availability }: Evidence,
): boolean {
  const { page } = scene;
  const type = page.meta("og:type") ?? "";
  const isTyped = /(?:^|[:.])product(?:\.item)?$/i.test(type);
  const isMarked = declared !== undefined || isTyped;
  if (!isMarked && BASKET.test(scene.headline ? page.layout.textOf(scene.headline, 60) : "")) return false;
  const canBuy = hasBuyControl(scene);
  const hasLabelledCode = shownCodes.some(({ score }) => score > 4);
  if (!canBuy && !isTyped && page.things.described.some((thing) => hasType(thing, ARTICLE))) return false;

  const hasCode = Boolean(declared?.sku ?? declared?.gtin) || hasLabelledCode;
  const priceScore = shownPrice?.score ?? 0;
  const hasOnePrice = priceScore >= CERTAIN || (declared?.prices[0] !== undefined && !declared.isRange);
  // Category pages mark themselves up as one product, to have stars and a price range in search results.
  if (!canBuy && !hasCode && !hasOnePrice && listsProducts(scene)) return priceScore >= LIKELY && sku() !== undefined;

  if (isMarked)
    return hasStatedPrice || canBuy || hasCode || shownPrice !== undefined || declared?.availability !== undefined;
  if (hasStatedPrice && (canBuy || shownPrice || type !== "article")) return true;
  if (!shownPrice) return sku() !== undefined && (canBuy || availability() !== undefined);
  if (canBuy || hasLabelledCode) return true;
  return type !== "article" && priceScore >= LIKELY && (sku() !== undefined || availability() !== undefined);
}
