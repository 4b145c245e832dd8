import type { Node } from "../node.ts";
import { FLOW } from "../tags.ts";
import { walk } from "../walk.ts";
import type { Part } from "./names.ts";

/**
 * The weight of prose inside each kind of part. A long comment or a privacy notice must not outweigh a short article.
 */
const WEIGHTS: Readonly<Record<Part, number>> = {
  chrome: 0.1,
  comments: 0.1,
  menu: 0.4,
  contents: 0.4,
  aside: 0.4,
  header: 0.4,
  trimming: 0.4,
};
const MAIN_WEIGHT = 1.5;
/** The share of a page's prose that makes an element the body of its text. */
const BODY_SHARE = 0.6;

/** The element with the most prose in paragraphs of its own. It is content, whatever its ancestors are called. */
export function coreOf(root: Node, parts: ReadonlyMap<Node, Part>): Node {
  let core = root;
  let best = 0;
  const weights = [1];
  walk(root, {
    enter(node) {
      if (node.prose === 0) return false;
      const part = parts.get(node);
      let weight = (weights.at(-1) as number) * (part ? WEIGHTS[part] : 1);
      if (node.isMain || node.attributes.itemprop === "articleBody") weight = MAIN_WEIGHT;
      weights.push(weight);
      let own = node.prose;
      for (const child of node.elements) if (!FLOW.has(child.name) || parts.has(child)) own -= child.prose;
      if (own * weight > best) [core, best] = [node, own * weight];
      return true;
    },
    leave: () => weights.pop(),
  });
  return core;
}

/** The innermost box that holds most of the prose. */
export function bodyOf(root: Node): Node {
  let body = root;
  for (let inner: Node | undefined = root; inner; ) {
    if (!FLOW.has(inner.name)) body = inner;
    inner = inner.elements.find(
      ({ name, prose }) => prose > root.prose * BODY_SHARE && (name === "table" || !FLOW.has(name)),
    );
  }
  return body;
}
