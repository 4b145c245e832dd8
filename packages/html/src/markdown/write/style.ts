import type { Node } from "../node.ts";
import { Style } from "./runs.ts";

const STYLES: ReadonlyMap<string, Style> = new Map([
  ...["em", "i"].map((name) => [name, Style.Emphasis] as const),
  ...["strong", "b"].map((name) => [name, Style.Strong] as const),
  ...["del", "s", "strike"].map((name) => [name, Style.Struck] as const),
  // A <pre> comes here only where no block can stand, as in a table's cell.
  ...["code", "kbd", "samp", "tt", "pre"].map((name) => [name, Style.Code] as const),
]);

/** The style that an element gives its text, if any. */
export function styleOf(node: Node): Style | undefined {
  if (node.name === "dt" && /(?:^|\s)sig(?:\s|$)/.test(node.classes)) return Style.Code;
  if (node.name === "p" && /admonition-title|custom-block-title/.test(node.classes)) return Style.Strong;
  return STYLES.get(node.name);
}

/** The text at one end of an element, if it is not deep inside. */
function textAt(node: Node, end: 0 | -1): string {
  let inner: Node | string | undefined = node;
  for (let level = 0; level < 4 && typeof inner === "object"; level++) inner = inner.children.at(end);
  return typeof inner === "string" ? inner : "";
}

/**
 * Whether only a style sheet keeps it apart from the element before it, as with `<span class="price">$20</span>` and
 * `<span class="stock">In stock</span>`. The parts of one word do not start with a capital.
 */
export function startsNewWord(node: Node): boolean {
  const { previous } = node;
  if (!previous || previous.isBlock || !(node.isLink || node.name === "label" || (node.classes && previous.classes)))
    return false;
  return /^\p{Lu}/u.test(textAt(node, 0)) && /[\p{Ll}\p{N}]/u.test(textAt(previous, -1).slice(-1));
}
