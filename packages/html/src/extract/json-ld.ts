import { decodeHTMLStrict } from "entities/decode";
import { nameOf, type Source } from "../parse/source.ts";
import { select } from "../select/select.ts";
import { parseJson } from "../values/json.ts";
import { isObject, ofType, type Thing } from "./things.ts";

/** Which JSON-LD to give, and what to do about damage. */
export interface JsonLdOptions {
  /**
   * Gives only objects of this `@type`, or of one of these, or of their schema.org subtypes, from inside `@graph` too.
   * Default: each block as it is.
   */
  type?: string | readonly string[];
  /** Is called for each block that is left out because it is not JSON. Default: `process.emitWarning`. */
  onWarning?: (warning: { url: string | undefined; message: string }) => void;
}

export const JSON_LD = 'script[type*="application/ld+json" i]';

/**
 * Undoes what templates do to JSON: a comment or CDATA around it, a semicolon after it, a comma before a closing
 * bracket, and control characters or stray backslashes in its strings.
 */
function repair(block: string): string {
  const start = block.search(/\{|(?<!<!|CDATA)\[/);
  const inner = block.replace(/\]\](?:>|&gt;|&#0*62;|\\?>|\\u003e)(?:[\s*/>-]|&gt;)*$/i, "");
  const json = inner.slice(Math.max(start, 0), Math.max(inner.lastIndexOf("}"), inner.lastIndexOf("]")) + 1);
  let quoted = false;
  return json.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4}|'?)|["\p{Cc}]|,(?=\s*[}\]])/gu, (found) => {
    if (found === '"') quoted = !quoted;
    else if (found === ",") return quoted ? found : "";
    else if (found === "\\'") return "'";
    else if (found.length === 1) return quoted ? JSON.stringify(found).slice(1, -1) : " ";
    return found;
  });
}

const withoutComments = (block: string): string =>
  block.replace(/("[^"\\]*(?:\\.[^"\\]*)*"?)|\/\/[^\n]*|\/\*.*?(?:\*\/|$)/gs, "$1");

/** Each way to read a block, from the most literal. The last is for a template that has escaped all of it as HTML. */
const READINGS: ((block: string) => string)[] = [
  String,
  repair,
  (block) => repair(withoutComments(block)),
  (block) => repair(withoutComments(decodeHTMLStrict(block))),
];

/** Templates escape text for HTML, though a script needs none of that. A string that holds markup is HTML, and stays so. */
function decodeStrings(things: Thing[]): void {
  const pending: object[] = [things];
  for (let holder = pending.pop(); holder; holder = pending.pop()) {
    for (const [key, value] of Object.entries(holder)) {
      if (isObject(value)) pending.push(value);
      else if (typeof value === "string" && value.includes("&") && !/<(?:\/[a-z]|br\b|p>)/i.test(value))
        (holder as Thing)[key] = decodeHTMLStrict(value);
    }
  }
}

/** The objects in a script's text, unless it is damaged past repair. */
export function thingsOf(block: string): Thing[] | undefined {
  for (const read of READINGS) {
    const json = parseJson(read(block));
    if (json === undefined) continue;
    const things = [json].flat().filter(isObject);
    if (/&|\\u0026/.test(block)) decodeStrings(things);
    return things;
  }
  return undefined;
}

/**
 * The objects in a page's `<script type="application/ld+json">` blocks, in order. A block that holds an array gives
 * each of its members. Without `type`, `@graph` is left as it is.
 *
 * ```ts
 * const [product] = jsonLd(page, { type: "Product" });
 * ```
 */
export function jsonLd(source: Source, options: JsonLdOptions = {}): Record<string, unknown>[] {
  const { type, onWarning = ({ message }) => process.emitWarning(message) } = options;
  const scripts = select(source, { parser: "source" }).css(JSON_LD);
  const blocks = [...scripts].flatMap((script, index) => {
    const block = script.text();
    const things = block ? thingsOf(block) : [];
    if (things) return things;
    const message = `JSON-LD block ${index + 1} of ${nameOf(source)} is not valid JSON, and was left out`;
    onWarning({ url: source.url, message });
    return [];
  });
  return type === undefined ? blocks : ofType(blocks, type);
}
