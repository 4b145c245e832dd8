import { markdownOf } from "../markdown/convert.ts";
import { serialize } from "../parse/serialize.ts";
import { detach } from "../parse/source.ts";
import { isElement, textOf, treeOf } from "../parse/tree.ts";
import { readDate } from "../values/date.ts";
import { follow, jsonIn } from "../values/json.ts";
import { readNumber } from "../values/number.ts";
import { urlOf } from "./address.ts";
import type { Page } from "./page.ts";
import { priceText } from "./price.ts";
import type { Conversion } from "./syntax.ts";
import { textIn, type Value } from "./value.ts";

/** Gives what a value becomes, which for a JSON path may be nothing or several; or `undefined` if it cannot be read. */
type Convert = (value: Value, page: Page) => unknown[] | undefined;

const one = (result: unknown): unknown[] | undefined => (result === undefined ? undefined : [result]);

const toNumber: Convert = (value, page) => {
  if ("data" in value && typeof value.data === "number") return [value.data];
  const text = "tree" in value && isElement(value.match) ? priceText(value.tree, value.match) : "";
  return one(readNumber(text || textIn(value, "content", "value"), () => page.languageOf(value)));
};

const toDate: Convert = (value, page) => {
  const language = () => page.languageOf(value);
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

/** A conversion, with what a warning says that a value is not. */
export function converter(conversion: Conversion): [convert: Convert, expected: string] {
  switch (conversion.name) {
    case "number":
      return [toNumber, "a number"];
    case "date":
      return [toDate, "a date with a year and a clear order of day and month"];
    case "url":
      return [(value, page) => one(urlOf(value, page)?.href), "a URL"];
    case "file":
      return [toFile, "the URL of a file"];
    case "html":
      return [(value) => ["data" in value ? value.data : detach(serialize(value.tree, value.match))], "HTML"];
    case "markdown":
      return [toMarkdown, "HTML"];
    case "json":
      return [toJson(conversion.path), "JSON"];
  }
}
