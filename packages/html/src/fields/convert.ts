import { toMarkdown } from "#markdown";
import { serialize } from "../parse/serialize.ts";
import { detach, type Source } from "../parse/source.ts";
import { isElement, type Match, type Tree, textOf, treeOf } from "../parse/tree.ts";
import { selectionOf } from "../select/select.ts";
import { readCurrency } from "../values/currency.ts";
import { readDate } from "../values/date.ts";
import { follow, jsonIn, parsePath } from "../values/json.ts";
import { numberIn } from "../values/number.ts";
import { urlOf } from "./address.ts";
import type { Page } from "./page.ts";
import { priceText } from "./price.ts";
import { attributeIn, isForMachines, textIn, type Value } from "./value.ts";

/** Converts a value. The result is a list, since a JSON path may give none or several, or `undefined` if it is unreadable. */
export type Convert = (value: Value, page: Page) => unknown[] | undefined | { failure: string };

/** An entry in the table of conversions. */
export interface Converter {
  /** What a warning says that an unreadable value is not. */
  expected: string;
  /** What an error calls its argument, which may be "". Without this, it takes none. */
  parameter?: string;
  /** Whether it reads JSON. It then tries one match after another: `script::json(price)` finds the script with a price. */
  readsJson?: boolean;
  compile: (argument: string | undefined) => Convert;
}

const one = (result: unknown): unknown[] | undefined => (result === undefined ? undefined : [result]);

const toNumber: Convert = (value, page) => {
  // The element also tells which of its figures are raised or struck out.
  if ("data" in value && value.isText && value.from) return toNumber(value.from, page);
  if ("data" in value && typeof value.data === "number") return [value.data];
  const shown = "tree" in value && isElement(value.match) ? priceText(value.tree, value.match) : "";
  const source = shown ? value : (attributeIn(value, "content", "value") ?? value);
  const text = shown || textIn(source);
  // Programs write a decimal point in every language. Anything more than a bare number was written for readers.
  const language = () => (isForMachines(source) && /^\s*[-+]?\d+\.\d+\s*$/.test(text) ? "en" : page.languageOf(value));
  return one(numberIn(text, language));
};

const toCurrency: Convert = (value, page) => {
  const language = page.languageOf(value);
  return one(readCurrency(textIn(value, "content", "value"), language) ?? readCurrency(textIn(value), language));
};

const toDate: Convert = (value, page) => {
  const language = page.languageOf(value);
  return one(readDate(textIn(value, "datetime", "content"), language) ?? readDate(textIn(value), language));
};

const toFile: Convert = (value, page) => {
  const url = urlOf(value, page);
  const isFetchable = url && (/^https?:$/.test(url.protocol) || page.source.url?.startsWith(url.protocol));
  if (isFetchable) return [url.href];
  // A lazy image's `src` holds an inline placeholder, and the file is named beside it.
  const owner = "match" in value && typeof value.match === "object" && "owner" in value.match && value.match.owner;
  return owner && owner.name === "img" ? toFile({ tree: value.tree, match: owner }, page) : undefined;
};

const toHtml: Convert = (value) => ["data" in value ? value.data : detach(serialize(value.tree, value.match))];

function markdownOf(source: Source, tree: Tree, match: Match): string {
  // Given a whole page, the writer would keep only its main content.
  return toMarkdown(selectionOf(source, tree, match), match === tree.root ? { content: "." } : {});
}

const asMarkdown: Convert = (value, { source }) => {
  if ("tree" in value && isElement(value.match) && !value.tree.xml)
    return [markdownOf(source, value.tree, value.match)];
  // Feeds and JSON hold HTML as text.
  const tree = treeOf({ body: textIn(value), headers: { "content-type": "text/html" } });
  return [markdownOf(source, tree, tree.root)];
};

function toJson(path: string[]): Convert {
  // With no path, an array is the value itself.
  const at = (root: unknown) => (path.length > 0 ? follow(root, path) : [root]);
  return (value) => {
    if ("data" in value && typeof value.data !== "string") return at(value.data);
    let found: unknown[] | undefined;
    for (const root of jsonIn("data" in value ? String(value.data) : textOf(value.tree, value.match))) {
      found = at(root);
      if (found.length > 0) break;
    }
    return found;
  };
}

export const BUILT_IN: Record<string, Converter> = {
  number: { expected: "a number", compile: () => toNumber },
  currency: { expected: "an amount in one clear currency", compile: () => toCurrency },
  date: { expected: "a date with a year and a clear order of day and month", compile: () => toDate },
  url: { expected: "a URL", compile: () => (value, page) => one(urlOf(value, page)?.href) },
  file: { expected: "the URL of a file", compile: () => toFile },
  html: { expected: "HTML", compile: () => toHtml },
  markdown: { expected: "HTML", compile: () => asMarkdown },
  json: { expected: "JSON", parameter: "PATH", readsJson: true, compile: (path = "") => toJson(parsePath(path)) },
};
