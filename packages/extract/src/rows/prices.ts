import { readNumber } from "@crawl/html/values";
import { type ChildNode, isText } from "domhandler";
import type { Box, Outline } from "./outline.ts";

export const PRICE_WORDS = /\b(?:prices?|cost|preis|prix|precio|prezzo|prijs|preco)\b/;
const SIGN = String.raw`(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|CAD|AUD|SEK|NOK|DKK|PLN|CZK|INR|RUB|kr|zł|Kč|Ft|lei|руб|грн|Rs|Rp|TL|円|元|원)\.?`;
/** An amount of money, with at most a word or two around it. */
const MONEY = new RegExp(
  String.raw`^(?![Ss]ave)[^\d:]{0,12}(?:(?<!\p{L})${SIGN} ?\d|\d[\d., '-]{0,15}${SIGN}(?!\p{L}))`,
  "u",
);
const OLD = /\b(?:old|was|compare|original|strike\w*|line through|crossed|before|rrp|msrp|uvp|list price|price list)\b/;
const NO_PRICE =
  /\b(?:save|savings?|percent\w*|discount amount|unit price|price per|shipping|badge|sr only|visually ?hidden|screen reader)\b/;
const STRUCK = new Set(["del", "s", "strike"]);

export const isMoney = (text: string): boolean => text.length <= 32 && MONEY.test(text.replace(/\s+/g, " "));

/** Whether a box's class says that an amount in it is no price. */
export const isOtherAmount = ({ classes: { words } }: Box): boolean =>
  /\b(?:salary|wage|pay|compensation|budget|shipping|delivery|deposit)\b/.test(words) && !PRICE_WORDS.test(words);

/** Whether a child of a price's box is a value of its own, such as "In stock". */
const isOtherValue = ({ classes: { words }, size }: Box): boolean =>
  size > 0 && /\b(?:(?:in)?stock|availability|rating|reviews?|sku|brand)\b/.test(words) && !PRICE_WORDS.test(words);

/** Whether a box holds a price and little else, by its markup or by its text. */
export function isPrice(page: Outline, box: Box): boolean {
  const { itemprop } = box.element.attribs;
  if (itemprop === "price" || itemprop === "lowPrice") return true;
  if (box.size > 200 || box.last - box.index > 60 || isOtherAmount(box) || box.children.some(isOtherValue))
    return false;
  if (PRICE_WORDS.test(box.classes.words)) return box.links === 0 || box.linkSize === box.size;
  return (
    box.ownSize > 0 && box.size <= 32 && box.tag !== "a" && isMoney(box.children.length ? page.textOf(box) : box.sample)
  );
}

type Standing = "current" | "regular" | "old";

function standingOf({ tag, classes: { words }, element }: Box, around: Standing): Standing {
  if (around === "old" || STRUCK.has(tag) || OLD.test(words) || element.attribs.style?.includes("line-through"))
    return "old";
  // Some shops call the only price regular, and some the one before a sale.
  return /\bregular\b/.test(words) ? "regular" : around;
}

function collect(box: Box, around: Standing, texts: Record<Standing, string>, isOutermost = false): void {
  if (box.hidden || (!isOutermost && NO_PRICE.test(box.classes.words))) return;
  const standing = standingOf(box, around);
  const { itemprop, content } = box.element.attribs;
  if (itemprop === "price" && content && /^\d+(?:\.\d+)?$/.test(content)) {
    // The Arabic decimal separator is a decimal mark in every language.
    texts[standing] += ` ${content.replace(".", "٫")} ¤\n`;
    return;
  }
  const isCents = box.tag === "sup" || /\b(?:cents|fraction|decimals?)\b/.test(box.classes.words);
  if (isCents && /^\d\d$/.test(box.sample)) texts[standing] = texts[standing].replace(/(?<=\d)[.,]?\s?$/, "٫");
  let next = 0;
  for (let node: ChildNode | null = box.element.firstChild; node; node = node.next) {
    if (isText(node)) texts[standing] += node.data.replace(/\s+/g, " ");
    else if (node === box.children[next]?.element) collect(box.children[next++] as Box, standing, texts);
  }
  // Two amounts side by side must not run together.
  if (box.size > 3 && !/\b(?:whole|integer)\b/.test(box.classes.words))
    texts[standing] += /\d[.,]\d\d\s*$/.test(texts[standing].slice(-8)) ? "  " : "";
}

/** What a record costs, and what it cost before a sale, from the boxes that hold its prices. */
export function pricesIn(
  boxes: (Box | string)[],
  language: string | undefined,
): { price: number | null; regularPrice: number | null } {
  const texts = { current: "", regular: "", old: "" };
  for (const box of boxes.slice(0, 8)) {
    if (typeof box === "string") texts.current += box;
    else if (!/\b(?:save|savings?|shipping)\b/.test(box.classes.words)) collect(box, "current", texts, true);
    for (const standing of ["current", "regular", "old"] as const) texts[standing] += "\n";
  }
  const [current, regular, old] = [texts.current, texts.regular, texts.old].map((text) =>
    /\d/.test(text) ? readNumber(text.replace(/\d[\d.,]{0,5} ?%/g, "").replace(/ +/g, " "), language) : undefined,
  );
  const price = current ?? regular ?? old ?? null;
  const regularPrice = [old, regular].find((before) => price !== null && before !== undefined && before > price);
  return { price, regularPrice: regularPrice ?? null };
}
