import { compileCss } from "../css/css.ts";
import type { Parser } from "../parse/source.ts";
import { compileXPath } from "../xpath/xpath.ts";
import { checked, type Query } from "./query.ts";

/** No CSS selector starts with `/`, `(`, `./` or `../`, or is only dots. */
export const isXPath = (selector: string): boolean => /^\s*(?:[/(]|\.\.?(?:\/|\s*$))/.test(selector);

/** A selector that names `tbody` was most likely copied from a browser, which adds one to every table. */
export function parserFor(selector: string): Parser | undefined {
  return /(?<![\w.#@=-])tbody(?![\w-])/i.test(selector.replace(/"[^"]*"|'[^']*'/g, "")) ? "browser" : undefined;
}

/** What to write instead, if something that failed as CSS looks like XPath. */
function asXPath(selector: string): string | undefined {
  if (/^[a-z][\w:-]*\s*\(/.test(selector) && !selector.includes(":")) return `(${selector})`;
  if (/^[a-z][\w-]*\s*\(\s*[/.(@"']/.test(selector)) return `(${selector})`;
  return /^@\w|^[\w*-]+(?:\/|\[@)/.test(selector) ? `${selector.startsWith("@") ? "./" : ".//"}${selector}` : undefined;
}

/** Compiles CSS or XPath, as a user types it into a field or a flag. A bad selector throws here. */
export function compileSelector(selector: string): Query {
  if (isXPath(selector)) return checked(compileXPath(selector));
  try {
    return checked(compileCss(selector));
  } catch (cause) {
    const xpath = asXPath(selector.trim());
    if (!xpath) throw cause;
    throw new SyntaxError(
      `"${selector}" is read as CSS, since XPath must start with /, ./ or (. Write it as "${xpath}"`,
      { cause },
    );
  }
}
