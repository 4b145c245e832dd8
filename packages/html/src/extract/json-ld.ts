import { nameOf, type Source } from "../parse/source.ts";
import { select } from "../select/select.ts";

/** Which JSON-LD to give, and what to do about damage. */
export interface JsonLdOptions {
  /** Gives only objects of this `@type`, or of one of these, from inside `@graph` too. Default: each block as it is. */
  type?: string | readonly string[];
  /** Hears of each block that is left out because it is not JSON. Default: `process.emitWarning`. */
  onWarning?: (warning: { url: string | undefined; message: string }) => void;
}

export type Thing = Record<string, unknown>;

export const JSON_LD = 'script[type*="application/ld+json" i]';

export const isObject = (value: unknown): value is Thing => typeof value === "object" && value !== null;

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

/** The objects in a script's text, unless it is damaged past repair. */
export function thingsOf(block: string): Thing[] | undefined {
  for (const mend of [String, repair]) {
    try {
      return [JSON.parse(mend(block))].flat().filter(isObject);
    } catch {}
  }
  return undefined;
}

/** The objects in and below `roots`, in the order in which they are written. `inside` says where to go on looking. */
export function* thingsIn(roots: unknown[], inside: (thing: Thing) => unknown = Object.values): Generator<Thing> {
  const pending: unknown[] = [roots];
  while (pending.length > 0) {
    const value = pending.pop();
    if (Array.isArray(value)) for (const member of value.toReversed()) pending.push(member);
    else if (isObject(value)) {
      yield value;
      pending.push(inside(value));
    }
  }
}

/** `Product`, `schema:Product` and `https://schema.org/Product` are one type. */
export const withoutVocabulary = (name: string): string =>
  name.trim().replace(/^(?:https?:\/\/(?:www\.)?schema\.org\/|schema:)/i, "");

const shortName = (type: unknown): string => (typeof type === "string" ? withoutVocabulary(type).toLowerCase() : "");

/** What the page describes comes first: a related product, deep inside another, counts only if there is no other. */
export function ofType(blocks: Thing[], types: string | readonly string[]): Thing[] {
  const wanted = [types].flat().map(shortName);
  const fits = (thing: Thing) => [thing["@type"]].flat().some((type) => wanted.includes(shortName(type)));
  const described = [...thingsIn(blocks, (thing) => [thing["@graph"], thing.mainEntity])].filter(fits);
  return described.length > 0 ? described : [...thingsIn(blocks)].filter(fits);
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
