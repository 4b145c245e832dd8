import { readNumber } from "@crawl/html/values";
import { type Box, closest, type Layout, oneLine } from "../page/layout.ts";
import type { Page } from "../page/page.ts";
import { withAsciiDigits } from "../page/text.ts";

/** A sum of money in a page's text. */
export interface Amount {
  value: number;
  /** As it is written, with its currency. */
  text: string;
  /** The element that holds its first digit. */
  box: Box;
  start: number;
  end: number;
}

const CODES =
  "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|RMB|HKD|TWD|KRW|SGD|MYR|THB|IDR|PHP|VND|INR|PKR|BDT|LKR|AED|SAR|QAR|KWD|BHD|OMR|JOD|EGP|ILS|TRY|RUB|UAH|KZT|BYN|PLN|CZK|HUF|RON|BGN|RSD|HRK|SEK|NOK|DKK|ISK|BRL|MXN|ARS|CLP|COP|PEN|UYU|ZAR|NGN|KES|MAD";
const SIGN = "[$¢-¥֏৳฿₠-₿﷼＄￡￥]";
const BEFORE = new RegExp(
  `(?:(?:\\b[A-Z]{1,3} ?)?${SIGN}|(?<![A-Za-z])(?:${CODES}|Rs|Rp|RM|R|[kK]r|S?Fr|K[Ss]h|Tk|S/|ر\\.س|د\\.إ)\\.?)\\s{0,3}$`,
);
const AFTER = new RegExp(
  `^(?:[.,:]\\s?[-–—]{1,2})?\\s{0,3}(?:${SIGN}(?:\\s?[A-Z]{3}\\b)?|[円元원]|บาท|(?:${CODES}|[Ee]uros?|[kK]r|zł|Kč|Ft|[lL]ei|лв|руб|р\\.|грн|тг|TL|kn|din|Dhs?|đ|ر\\.س|د\\.إ|ريال|درهم|جنيه|تومان)(?![A-Za-zа-я]))`,
);
/** A tab may lie anywhere in a price, since shops style its parts apart. Two digits after one are its cents. */
const NUMBER =
  /\d+(?:\t?[.,]\t?\d+|(?<!\d{4}|[.,]\d\d)[ '’]\d{3}(?!\d))*(?:(?<![.,]\t?\d\d)[.,]? ?\t\d\d(?![\d.,%]))?/g;
const CENTS_AFTER_SIGN = /^\s{0,2}€\t?(\d\d)(?![\d.,]|\s{0,2}[€%])/;
export const PRICE_NAME =
  /price|preis|prix|precio|prezzo|pre[cç]o|prijs|pris\b|cena|pret\b|fiyat|hinta|harga|amount|money|cost\b/i;
const PRICE_LABEL = /\n(?:price|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена) ?:\s*$/i;
const MOST_NUMBERS = 3000;

/** In a price, three digits after the only mark are thousands, except in the currencies that have three decimals. */
function amountOf(digits: string, text: string, language: string | undefined): number | undefined {
  const plain = digits.replace(/(?<=\d)[.,]? ?\t(?=\d\d$)/, "٫").replaceAll("\t", "");
  if (/^\d+ ?¢$/.test(text)) return Number(plain) / 100;
  const hasThreeDecimals = /KWD|BHD|OMR|JOD/.test(text);
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(plain)
    ? Number(plain.replace(/\D/, hasThreeDecimals ? "." : ""))
    : readNumber(plain, language);
}

/** Whether a number with no currency is a price: it is labelled as one, or fills an element named as one. */
function isBarePrice(layout: Layout, box: Box, number: string, at: number): boolean {
  if (/[.,]\d\d$/.test(number) && PRICE_LABEL.test(layout.text.slice(Math.max(0, at - 12), at))) return true;
  const fills = (holder: Box) => {
    const text = PRICE_NAME.test(holder.names) ? layout.rawText(holder, 24) : "";
    return /[.,\t ]|\d{3}/.test(text) && text.replace(/\t?[.,]-$/, "") === number;
  };
  return box.end - box.start < 24 && closest(box, fills, 1) !== undefined;
}

/** The numbers in a range of the text that have a currency beside them, or that are plainly prices without one. */
export function amountsIn({ layout, language }: Page, from: number, to: number): Amount[] {
  const { text } = layout;
  const amounts: Amount[] = [];
  const offset = Math.max(0, from);
  let [count, taken] = [0, offset];
  for (const { 0: found, index } of withAsciiDigits(text.slice(offset, to)).matchAll(NUMBER)) {
    const [at, stop] = [offset + index, offset + index + found.length];
    if (count++ > MOST_NUMBERS) break;
    if (at < taken || found.length > 20) continue;
    const following = text.slice(stop, stop + 16);
    // A sign between two numbers belongs to the one that it touches, or else to the first.
    let before = BEFORE.exec(text.slice(Math.max(taken, at - 10), at))?.[0] ?? "";
    const cents = before || /[.,\t]\d\d$/.test(found) ? null : CENTS_AFTER_SIGN.exec(following);
    let after = cents?.[0] ?? AFTER.exec(following)?.[0] ?? "";
    const isNext = !cents && (/^\s/.test(after) || !/[.,]/.test(found)) && /^\t?\d/.test(following.slice(after.length));
    if (
      isNext ||
      (before && !/[A-Z]{3}|[円元원]/.test(after)) ||
      (after.includes("\n") && following[after.length] !== "\n")
    )
      after = "";
    if (before.includes("\n") && text[at - before.length - 1] !== "\n") before = "";
    const box = layout.boxAt(at);
    if (!before && !after && !isBarePrice(layout, box, found, at)) continue;
    const written = oneLine(before + found + after);
    const value = amountOf(cents ? `${found}\t${cents[1]}` : found, written, language);
    taken = stop + after.length;
    if (value) amounts.push({ value, text: written, box, start: at - before.length, end: taken });
  }
  return amounts;
}
