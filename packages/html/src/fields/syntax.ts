import { parsePath } from "../values/json.ts";

/** A conversion as a selector writes it: `::name` or `::name(argument)`. */
export interface Call {
  name: string;
  argument: string | undefined;
}

/** A field's selector, taken apart. */
export interface Syntax {
  /** CSS or XPath. If it is empty, and there is no `jsonLd`, the field reads its row or page itself. */
  selector: string;
  jsonLd?: { type: string; path: string[] };
  conversions: Call[];
}

/** An argument may hold quoted text, escaped characters, and brackets up to three deep. */
const PLAIN = String.raw`"[^"]*"|'[^']*'|\\.|[^()"'\\]`;
const withBrackets = (inner: string): string => String.raw`(?:${PLAIN}|\(${inner}\))*`;
const ARGUMENT = withBrackets(withBrackets(withBrackets(`(?:${PLAIN})*`)));
const CALL = new RegExp(String.raw`::([a-z][\w-]*)(?:\((${ARGUMENT})\))?$`, "i");
/** In `//a/child::url` and `//p/ancestor::html`, the last word is an element's name. */
const AXIS =
  /[/(|]\s*(?:ancestor|descendant|following|preceding|attribute|child|namespace|parent|self)(?:-or-self|-sibling)?$/;

/** `::text` and `::attr()` are part of a CSS selector, and not conversions. */
export const isPseudoElement = (name: string): boolean => /^(?:text|attr)$/i.test(name);

export function parseField(written: string): Syntax {
  const conversions: Call[] = [];
  let selector = written.trim();
  for (let found = CALL.exec(selector); found; found = CALL.exec(selector)) {
    const [, name = "", argument] = found;
    if (isPseudoElement(name) || AXIS.test(selector.slice(0, found.index))) break;
    conversions.unshift({ name, argument: argument ? argument.replace(/^"([^"]*)"$|^'([^']*)'$/, "$1$2") : undefined });
    selector = selector.slice(0, found.index).trimEnd();
  }
  if (selector === "" && conversions.length === 0) throw new SyntaxError(`Invalid selector "${written}": it is empty`);
  if (!/^jsonld:/i.test(selector)) return { selector, conversions };
  const [type, ...path] = parsePath(selector.slice("jsonld:".length));
  if (!type) throw new SyntaxError(`"${written}" names no type. Write it as jsonld:Product.name`);
  return { selector: "", jsonLd: { type, path }, conversions };
}
