import { nameOf, type Source } from "../parse/source.ts";
import { select } from "../select/select.ts";

/** What to do about damaged JSON-LD. */
export interface JsonLdOptions {
  /** Hears of each block that is left out because it is not JSON. Default: `process.emitWarning`. */
  onWarning?: (warning: { url: string | undefined; message: string }) => void;
}

/** Undoes what templates do to JSON: a comment or CDATA around it, a semicolon after it, line breaks in its strings. */
function repair(block: string): string {
  const start = block.search(/\{|(?<!<!|CDATA)\[/);
  const inner = block.replace(/\]\]>[\s*/>-]*$/, "");
  const json = inner.slice(Math.max(start, 0), Math.max(inner.lastIndexOf("}"), inner.lastIndexOf("]")) + 1);
  let quoted = false;
  return json.replace(/\\.|["\t\n]/gs, (found) => {
    if (found === '"') quoted = !quoted;
    else if (quoted && found.length === 1) return found === "\t" ? "\\t" : "\\n";
    return found;
  });
}

/**
 * The objects in a page's `<script type="application/ld+json">` blocks, in order. A block that holds an array gives
 * each of its members; `@graph` is left as it is.
 *
 * ```ts
 * const product = jsonLd(page).find((data) => data["@type"] === "Product");
 * ```
 */
export function jsonLd(source: Source, options: JsonLdOptions = {}): Record<string, unknown>[] {
  const { onWarning = ({ message }) => process.emitWarning(message) } = options;
  const scripts = [...select(source).css('script[type*="application/ld+json" i]')];
  return scripts.flatMap((script, index) => {
    const block = script.text();
    if (!block) return [];
    try {
      return [JSON.parse(repair(block))].flat().filter((value) => typeof value === "object" && value !== null);
    } catch {
      const message = `JSON-LD block ${index + 1} of ${nameOf(source)} is not valid JSON, and was left out`;
      onWarning({ url: source.url, message });
      return [];
    }
  });
}
