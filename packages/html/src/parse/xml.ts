import type * as xmldom from "@xmldom/xmldom";
import lazy from "#lazy";
import { decode, nameOf, type Source } from "./source.ts";

/**
 * Parses XML into a namespace-aware xmldom document. External entities are never fetched. It throws if the markup is
 * broken; `select` reads even that.
 *
 * ```ts
 * const entries = parseXml(page).getElementsByTagNameNS("http://www.w3.org/2005/Atom", "entry");
 * ```
 */
export function parseXml(source: Source): xmldom.Document {
  const text = decode(source).trimStart();
  let problem: string | undefined;
  const parser = new (lazy.xmldom().DOMParser)({
    // The default follows XML 1.1, and would turn U+0085 and U+2028 in the text into line feeds.
    normalizeLineEndings: (input) => input.replace(/\r\n?/g, "\n"),
    onError(level, message) {
      if (level === "warning") return;
      problem ??= message;
      throw new Error(message);
    },
  });
  try {
    return parser.parseFromString(text, "text/xml");
  } catch (cause) {
    const reason = problem ?? (cause as Error).message;
    throw new SyntaxError(`${nameOf(source)} is not well-formed XML (${reason}); select() reads damaged XML`, {
      cause,
    });
  }
}
