import { type FieldValue, linkResolver, type Source } from "@crawl/html";
import { readDate, readNumber } from "@crawl/html/values";
import { wordsOf } from "../rows/classes.ts";
import { parseKey } from "./read.ts";
import type { Kind } from "./spots.ts";

/** A value that the user sees on a page. An array gives some of the values of a field that takes every match. */
export type Example = string | number | Date | URL | readonly (string | number)[];

/** One way to understand an example. */
export interface Meaning {
  kind: Kind;
  value: string | number;
  /** Whether a field that gives more than the example will do, as a last resort. */
  isPartial?: boolean;
}

/** A field to find, and the ways to understand its example, likeliest first. */
export interface Wanted {
  key: string;
  name: string;
  all: boolean;
  written: string;
  meanings: Meaning[];
  /** The other values that a list must have. */
  more: string[];
}

/** Digits under such a name are not an amount, and other records' may have letters or leading zeros. */
const IDENTIFIER =
  /\b(?:id|sku|gtin|ean|upc|isbn|mpn|code|zip|postcode|phone|tel|docket|ref|reference|no|nr|number|version)\b/;

const plain = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―]/g, "-")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();

function meaningsOf(name: string, example: string | number, source: Source, language: string | undefined): Meaning[] {
  if (typeof example === "number") return [{ kind: "number", value: example }];
  const value = example.trim();
  const text: Meaning = { kind: "text", value };
  const partial = { ...text, isPartial: true };
  if (/^[-+]?\d[\d.,' ]*$/.test(value) && !/^0\d/.test(value)) {
    const numbers = [...new Set([readNumber(value, "en"), readNumber(value, language)])];
    const amounts = numbers.flatMap((number): Meaning[] =>
      number === undefined ? [] : [{ kind: "number", value: number }],
    );
    if (amounts.length > 0) return IDENTIFIER.test(wordsOf(name)) ? [text, ...amounts, partial] : [...amounts, text];
  }
  const url = /^(?:https?:\/)?\/\S*$/i.test(value) ? linkResolver(source)(value)?.href : undefined;
  if (url) return [{ kind: "url", value: url }, text, partial];
  // A date with other words around it is text.
  const isDate =
    value.length <= 40 && (value.match(/\p{L}{3,}/gu) ?? []).length <= 2 && !IDENTIFIER.test(wordsOf(name));
  const date = isDate ? readDate(value, language) : undefined;
  return date ? [{ kind: "date", value: date }, text, partial] : [text, partial];
}

export function wantedOf(key: string, example: Example, source: Source, language: string | undefined): Wanted {
  const { name, all } = parseKey(key);
  const isList = Array.isArray(example);
  const [first = "", ...more] = isList
    ? example
    : [example instanceof Date ? example.toISOString().replace("T00:00:00.000Z", "") : example];
  const value = typeof first === "number" ? first : String(first);
  if (String(value).trim() === "")
    throw new TypeError(`The example for ${name} is empty. Give a value that the page shows`);
  const meanings = meaningsOf(name, value, source, language);
  return {
    key: all || isList ? `${name}[]` : name,
    name,
    all: all || isList,
    written: String(value),
    meanings,
    more: more.map(String),
  };
}

/** Whether a field's value is the example. A day stands for any time in it. */
export function isMeant(given: FieldValue, meaning: Meaning): boolean {
  const { kind, value, isPartial } = meaning;
  if (Array.isArray(given)) return given.some((member) => isMeant(member, meaning));
  if (given === null || typeof given === "object") return false;
  if (kind === "date") return String(given).startsWith(String(value));
  if (kind !== "text") return given === value;
  const [text, wanted] = [plain(String(given)), plain(String(value))];
  if (!isPartial) return text === wanted;
  // It must not start or end inside a word, in a script that has spaces between words.
  const isWordPart = (character = "") => /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u.test(character);
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1))
    if (!isWordPart(text[at - 1]) && !isWordPart(text[at + wanted.length])) return true;
  return false;
}

export const endingOf = (kind: Kind): string => (kind === "text" || kind === "markup" ? "" : `::${kind}`);

/** Adds conversions to a selector. Alone, they read the row itself. */
export const withEnding = (selector: string, ending: string): string =>
  selector === "." && ending ? ending : selector + ending;
