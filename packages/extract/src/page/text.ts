import { select } from "@crawl/html";

/** A text's letters and digits in lower case, for comparing texts that differ only in punctuation. */
export const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** Scripts that put no spaces between words count each character as one. */
const wordsOf = (text: string): Set<string> =>
  new Set(text.toLowerCase().match(/[\u0e00-\u0e7f\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{M}\p{N}])+/gu));

/** Makes a function that says how many words a text shares with this one, from 0 to 1. */
export function likenessTo(text: string): (other: string) => number {
  const words = wordsOf(text.slice(0, 500));
  return (other) => {
    const others = [...wordsOf(other.slice(0, 500))];
    return (2 * others.filter((word) => words.has(word)).length) / (words.size + others.length || 1);
  };
}

/** A name's words in lower case, with a space on each side: `productPrice--old` gives " product price old ". */
export const spelledOut = (names: string): string =>
  ` ${names.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, " ").toLowerCase()} `;

/** Templates leave tags and character references in metadata, at times escaped twice. */
export function withoutMarkup(text: string): string {
  let plain = text;
  for (let round = 0; round < 2 && /&#?\w+;|<\/\w|<(?:br|p|div|img|li)\b/i.test(plain); round++) {
    const page = select({ body: `<div>${plain.slice(0, 50_000)}` });
    plain = page.css("body").innerText() ?? "";
  }
  return plain;
}

/** A value as one line of plain text, or `undefined` if it is empty or a template's placeholder. */
export function plainLine(text: string | undefined): string | undefined {
  const line = withoutMarkup(text ?? "")
    .replace(/[\u00ad\u200b\u200e\u200f\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return /^(?:|null|undefined|n\/a|-+|\{\{.*|\$\{.*|\$[a-z]{4,})$/i.test(line) ? undefined : line;
}

const ZEROS = [..."٠۰०০๐０"].map((zero) => zero.charCodeAt(0));

/** A text of the same length, with Arabic, Indic, Thai and full-width digits as ASCII ones. */
export const withAsciiDigits = (text: string): string =>
  text.replace(/[٠-٩۰-۹०-९০-৯๐-๙０-９٫٬]/g, (sign) => {
    const code = sign.charCodeAt(0);
    return { "٫": ".", "٬": "," }[sign] ?? String(code - (ZEROS.findLast((zero) => zero <= code) ?? 0));
  });

/** The item with the highest score; of several, the first. */
export function best<T extends { score: number }>(items: Iterable<T>): T | undefined {
  let top: T | undefined;
  for (const item of items) if (!top || item.score > top.score) top = item;
  return top;
}

/** The first value that a function gives for any of the items. */
export function firstOf<T, V>(items: Iterable<T>, read: (item: T) => V | undefined): V | undefined {
  for (const item of items) {
    const value = read(item);
    if (value !== undefined) return value;
  }
  return undefined;
}
