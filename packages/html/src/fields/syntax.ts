import { parsePath } from "../values/json.ts";

/** A conversion as a selector writes it: `::name` or `::name(argument)`. */
export interface Call {
  name: string;
  argument: string | undefined;
}

/** `jsonld:TYPE.PATH` or `microdata:TYPE.PATH`. */
export interface StructuredPath {
  format: "jsonld" | "microdata";
  type: string;
  path: string[];
}

/** A field's selector, taken apart. */
export interface Syntax {
  /** CSS or XPath. If it is empty, and there is no `structured` or `meta`, the field reads its row or page itself. */
  selector: string;
  structured?: StructuredPath;
  /** The name in `meta:NAME`. */
  meta?: string;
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
/** `meta:not([name])` and `meta:last-of-type::attr(content)` are CSS. */
const META = /^meta:(?!:|(?:first|last|only)-(?:child|of-type))((?:(?!::)[^()[\],>+~])*)$/i;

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
  const meta = META.exec(selector)?.[1]?.trim();
  if (meta === "") throw new SyntaxError(`"${written}" names no <meta> element. Write it as meta:description`);
  if (meta) return { selector: "", meta, conversions };
  const format = /^(?:jsonld|microdata)(?=:(?!:))/i.exec(selector)?.[0].toLowerCase() as
    | StructuredPath["format"]
    | undefined;
  if (!format) return { selector, conversions };
  const [type, ...path] = parsePath(selector.slice(format.length + 1));
  if (!type) throw new SyntaxError(`"${written}" names no type. Write it as ${format}:Product.name`);
  return { selector: "", structured: { format, type, path }, conversions };
}
