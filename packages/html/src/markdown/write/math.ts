import type { Node } from "../node.ts";
import { outermost, textIn } from "../walk.ts";

interface Formula {
  source: string;
  standsAlone: boolean;
}

const TYPESET_LATER = /(?:^|\s)(?:math|arithmatex)(?:\s|$)/;

/** A formula's TeX source, if the page gives it. MathML without it gives its characters. */
export function formulaIn(node: Node): Formula | undefined {
  if (node.name === "math") {
    const [tex] = outermost(node, ({ attributes }) => attributes.encoding === "application/x-tex");
    const source = node.attributes.alttext ?? textIn(tex ?? node);
    return { source: source.trim(), standsAlone: node.attributes.display === "block" };
  }
  if (node.children.length !== 1 || !node.isShallow || !TYPESET_LATER.test(node.classes)) return undefined;
  const text = textIn(node).trim();
  if (!/^\\[([]/.test(text) || !/\\[)\]]$/.test(text)) return undefined;
  return { source: text.slice(2, -2).trim(), standsAlone: text[1] === "[" };
}
