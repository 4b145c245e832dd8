import { isObject } from "../extract/json-ld.ts";
import { markdownOf } from "../markdown/convert.ts";
import type { Slot } from "../parse/outline.ts";
import { serialize } from "../parse/serialize.ts";
import { detach } from "../parse/source.ts";
import { isElement, textOf, treeOf } from "../parse/tree.ts";
import { innerTextOf } from "../select/inner-text.ts";
import { readDate } from "../values/date.ts";
import { follow, jsonIn } from "../values/json.ts";
import { readNumber } from "../values/number.ts";
import type { Page, Value } from "./page.ts";
import type { Conversion } from "./syntax.ts";

/** Gives what a value becomes, which for a JSON path may be nothing or several; or `undefined` if it cannot be read. */
type Convert = (value: Value, page: Page) => unknown[] | undefined;

/** A value as a field gives it: an element as the text that a reader sees. */
export function plain(value: Value): unknown {
  if ("data" in value) return value.data;
  const { tree, match } = value;
  return detach(isElement(match) ? innerTextOf(tree, match) : textOf(tree, match));
}

const elementOf = (value: Value) => ("match" in value && isElement(value.match) ? value.match : undefined);
const one = (result: unknown): unknown[] | undefined => (result === undefined ? undefined : [result]);

/** The text of a value that is one. An element gives one of these attributes, if it has it. */
function textIn(value: Value, ...attributes: string[]): string {
  const { attribs } = elementOf(value) ?? {};
  const data = attributes.map((name) => attribs?.[name]).find((text) => text?.trim()) ?? plain(value);
  return typeof data === "object" ? "" : String(data);
}

const toNumber: Convert = (value, page) => {
  if ("data" in value && typeof value.data === "number") return [value.data];
  let text = "";
  if ("tree" in value && isElement(value.match)) {
    const { tree, match } = value;
    // Raised cents would otherwise join the digits before them: $12<sup>99</sup>.
    const mark = (slot: Slot) => (slot.tag?.name === "sup" ? "\uE000" : "");
    text = innerTextOf(tree, match, mark)
      .replace(/(?<=\d)[.,]? ?\uE000 ?(?=\d\d(?!\d))/g, "٫")
      .replace(/\uE000(?=\d)/g, "\n")
      .replaceAll("\uE000", "");
  }
  return one(readNumber(text || textIn(value, "content", "value"), () => page.languageOf(value)));
};

const toDate: Convert = (value, page) => {
  const language = () => page.languageOf(value);
  return one(readDate(textIn(value, "datetime", "content"), language) ?? readDate(textIn(value), language));
};

function urlOf(value: Value, page: Page): URL | undefined {
  // Structured data often gives an image as an object.
  const thing = "data" in value && isObject(value.data) ? value.data : undefined;
  if (thing) return urlOf({ data: [thing.contentUrl, thing.url].find((url) => typeof url === "string") ?? "" }, page);
  // A lazy image has a placeholder in `src` until a script puts the real address there.
  const address = textIn(value, "href", "data-src", "data-lazy-src", "src", "content", "action", "data", "url").trim();
  // An element's text is its address only if it looks like one, as a feed's <link> does.
  const isProse =
    elementOf(value) &&
    address === plain(value) &&
    !/^(?:https?:)?\/\S*$/i.test(address) &&
    /\s|^[^/.]*$/.test(address);
  return address && !isProse ? page.resolve(address) : undefined;
}

const toFile: Convert = (value, page) => {
  const url = urlOf(value, page);
  const isFetchable = url && (/^https?:$/.test(url.protocol) || page.source.url?.startsWith(url.protocol));
  return isFetchable ? [url.href] : undefined;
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
