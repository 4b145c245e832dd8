import { crc32 } from "node:zlib";
import { asRecord } from "../record.ts";

/** What the checks need to know of one page's items. It is stored with each page, so it is small. */
export interface PageSummary {
  items: number;
  /** For each field, how many of the items have a value in it. */
  filled: Record<string, number>;
  /** Checksums of the items' text: as it is, and without the parts that a template fills in for each request. */
  text?: [exact: number, template: number];
}

/** These tell where a page is or how it was found, and nothing of what it says. */
const ABOUT_THE_PAGE = new Set(["url", "canonical", "referrer", "lastmod", "language"]);
/** A price, a date or a code has no such run of letters, so a sale does not make pages say the same. */
const WORD = /\p{L}{4}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]{3}/u;
const TEXT_READ = 1000;

const isFilled = (value: unknown): boolean =>
  value !== null && value !== undefined && value !== "" && !(Array.isArray(value) && value.length === 0);

const withoutAddressesAndNumbers = (text: string): string =>
  text
    .split(/\s+/)
    .filter((word) => !/[/\d]/.test(word))
    .join(" ");

export function filledOf(items: readonly unknown[]): PageSummary["filled"] {
  const filled = new Map<string, number>();
  for (const item of items)
    for (const [name, value] of Object.entries(asRecord(item)))
      filled.set(name, (filled.get(name) ?? 0) + Number(isFilled(value)));
  return Object.fromEntries(filled);
}

export function textOf(items: readonly unknown[]): PageSummary["text"] {
  let text = "";
  for (const item of items) {
    if (text.length >= TEXT_READ) break;
    for (const [name, value] of Object.entries(asRecord(item))) {
      const start = typeof value === "string" && !ABOUT_THE_PAGE.has(name) ? value.slice(0, TEXT_READ) : "";
      if (WORD.test(start)) text += `${start}\n`;
    }
  }
  return text ? [crc32(text), crc32(withoutAddressesAndNumbers(text))] : undefined;
}

export const summaryOf = (items: readonly unknown[]): PageSummary => ({
  items: items.length,
  filled: filledOf(items),
  text: textOf(items),
});
