import { parsePath } from "../values/json.ts";

const NAMES = ["number", "date", "url", "file", "html", "markdown"] as const;

export type Conversion = { name: (typeof NAMES)[number] } | { name: "json"; path: string[] };

/** A field's selector, taken apart. */
export interface Syntax {
  /** CSS or XPath. If it is empty, and there is no `jsonLd`, the field reads its row or page itself. */
  selector: string;
  jsonLd?: { type: string; path: string[] };
  conversions: Conversion[];
}

const CONVERSION = new RegExp(`::(?:(${NAMES.join("|")})(?:\\(\\))?|json(?:\\(((?:"[^"]*"|'[^']*'|[^()"'])*)\\))?)$`);
/** In `//a/child::url` and `//p/ancestor::html`, the last word is an element's name. */
const AXIS =
  /[/(|]\s*(?:ancestor|descendant|following|preceding|attribute|child|namespace|parent|self)(?:-or-self|-sibling)?$/;
const ENDINGS = "::text, ::attr(NAME), ::number, ::date, ::url, ::file, ::html, ::markdown or ::json(PATH)";

export function parseField(written: string): Syntax {
  const conversions: Conversion[] = [];
  let selector = written.trim();
  for (let found = CONVERSION.exec(selector); found; found = CONVERSION.exec(selector)) {
    const [, name, path = ""] = found;
    if (AXIS.test(selector.slice(0, found.index))) break;
    conversions.unshift(name ? { name: name as (typeof NAMES)[number] } : { name: "json", path: parsePath(path) });
    selector = selector.slice(0, found.index).trimEnd();
  }
  const unknown = /::(?!text$|attr\()[a-z][\w-]*(?:\([^()]*\))?$/i.exec(selector);
  if (unknown && !AXIS.test(selector.slice(0, unknown.index)) && !/(?:\/|::)text\(\)$/.test(selector)) {
    throw new SyntaxError(`"${written}" ends in ${unknown[0]}, but a field may end in ${ENDINGS}`);
  }
  if (selector === "" && conversions.length === 0) throw new SyntaxError(`Invalid selector "${written}": it is empty`);
  if (!/^jsonld:/i.test(selector)) return { selector, conversions };
  const [type, ...path] = parsePath(selector.slice("jsonld:".length));
  if (!type) throw new SyntaxError(`"${written}" names no type. Write it as jsonld:Product.name`);
  return { selector: "", jsonLd: { type, path }, conversions };
}
