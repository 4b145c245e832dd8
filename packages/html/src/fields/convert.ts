import { markdownOf } from "../markdown/convert.ts";
import { serialize } from "../parse/serialize.ts";
import { detach } from "../parse/source.ts";
import { isElement, textOf, treeOf } from "../parse/tree.ts";
import { readCurrency } from "../values/currency.ts";
import { readDate } from "../values/date.ts";
import { follow, jsonIn, parsePath } from "../values/json.ts";
import { numberIn } from "../values/number.ts";
import { urlOf } from "./address.ts";
import type { Page } from "./page.ts";
import { priceText } from "./price.ts";
import { textIn, type Value } from "./value.ts";

/** Gives what a value becomes, which for a JSON path may be nothing or several; or `undefined` if it cannot be read. */
export type Convert = (value: Value, page: Page) => unknown[] | undefined | { failure: string };

/** An entry in the table of conversions. */
export interface Converter {
  /** What a warning says that an unreadable value is not. */
  expected: string;
  /** What an error calls its argument, which may be "". Without this, it takes none. */
  parameter?: string;
  /** Whether it tries one match after another, so that `script::json(price)` finds the script that has a price. */
  searches?: boolean;
  compile: (argument: string | undefined) => Convert;
}

const one = (result: unknown): unknown[] | undefined => (result === undefined ? undefined : [result]);

const toNumber: Convert = (value, page) => {
  if ("data" in value && typeof value.data === "number") return [value.data];
  const text = "tree" in value && isElement(value.match) ? priceText(value.tree, value.match) : "";
  return one(numberIn(text || textIn(value, "content", "value"), () => page.languageOf(value)));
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

const toMarkdown: Convert = (value, { source }) => {
  if ("tree" in value && isElement(value.match) && !value.tree.xml)
    return [markdownOf(source, value.tree, [value.match])];
  // Feeds and JSON hold HTML as text.
  const tree = treeOf({ body: textIn(value), headers: { "content-type": "text/html" } });
  return [markdownOf(source, tree, [tree.root])];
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
  markdown: { expected: "HTML", compile: () => toMarkdown },
  json: { expected: "JSON", parameter: "PATH", searches: true, compile: (path = "") => toJson(parsePath(path)) },
};
