import { readCurrency, readNumber } from "@crawl/html/values";
import { firstOf } from "../page/text.ts";
import { type Thing, textOf } from "../page/things.ts";

/**
 * What a price in data may mean. Data should have a decimal point, but templates also put in what they show. A price of
 * zero stands for "ask us".
 */
export function pricesIn(value: unknown, language: string | undefined): number[] {
  const text = textOf(value) ?? "";
  const readings = /^\d+(?:\.\d+)?$/.test(text) ? [Number(text)] : [];
  // Three decimals are more often a thousands group, unless the value is a JSON number.
  if (typeof value !== "number" && /^[1-9]\d{0,2}[.,]\d{3}$/.test(text)) {
    const grouped = Number(text.replace(/\D/, ""));
    if (text.includes(",") || readNumber(text, language) === grouped) readings.unshift(grouped);
    else readings.push(grouped);
  }
  if (readings.length === 0) readings.push(readNumber(text, language) ?? 0);
  return readings.filter((price) => price > 0 && price < Number.MAX_SAFE_INTEGER);
}

export function currencyIn(value: unknown, language: string | undefined): string | undefined {
  const text = textOf(value);
  // Russian shops still write the code that the rouble had until 1998.
  return text === "RUR" ? "RUB" : text && readCurrency(text, language);
}

/** A GTIN's digits, if their number and their check digit are right. A ten-digit ISBN gives its GTIN. */
export function gtinIn(value: unknown): string | undefined {
  const digits = (textOf(value) ?? "").replace(/^(?:isbn|ean|upc|gtin\d*):|[ -]/gi, "");
  if (/^\d{9}[\dX]$/.test(digits)) {
    const sum = [...digits].reduce((total, digit, at) => total + (digit === "X" ? 10 : Number(digit)) * (10 - at), 0);
    const start = `978${digits.slice(0, 9)}`;
    return sum > 0 && sum % 11 === 0 && /^isbn/i.test(String(value)) ? start + checkDigitOf(start) : undefined;
  }
  const isValid = /^(?:\d{8}|\d{12,14})$/.test(digits) && checkDigitOf(digits.slice(0, -1)) === digits.at(-1);
  return isValid && Number(digits) > 0 ? digits : undefined;
}

function checkDigitOf(digits: string): string {
  const sum = [...digits].reverse().reduce((total, digit, at) => total + Number(digit) * (at % 2 ? 1 : 3), 0);
  return String((10 - (sum % 10)) % 10);
}

const GTIN_KEYS = ["gtin", "gtin13", "gtin14", "gtin12", "gtin8", "ean", "upc", "barcode"];

/** The GTIN in any of the properties that may hold one. */
export const gtinOf = (thing: Thing | undefined): string | undefined =>
  firstOf(GTIN_KEYS, (key) => gtinIn(thing?.[key])) ?? gtinIn(`isbn:${textOf(thing?.isbn)}`);

/** A product's code, without a label such as "sku:". */
export function codeIn(value: unknown): string | undefined {
  const code = textOf(value)?.replace(/^(?:[\p{L}. -]{2,25}: ?|#)/u, "");
  return code && code.length <= 64 && /[\p{L}1-9]/u.test(code) && !/^(?:n\/?a|none|false)$/i.test(code)
    ? code
    : undefined;
}
