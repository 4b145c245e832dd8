import type { Node } from "./node.ts";

/** A block with less text than this outside its links is a label or a caption, not a sentence. */
const SHORTEST_SENTENCE = 50;

/** Resets the nodes that are not dropped, and gives them in document order. */
function reset(root: Node): Node[] {
  const nodes: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    // A node is numbered only the first time, so that dropped nodes can still be compared with the others.
    if (node.first === 0) node.first = node.last = nodes.length;
    node.length = node.loosePlain = node.ownLength;
    node.linked = node.looseLinked = node.prose = node.code = 0;
    node.hasTopHeading = node.name === "h1";
    const { children } = node;
    for (let place = children.length - 1; place >= 0; place--) {
      const child = children[place];
      if (typeof child === "object" && !child.dropped) pending.push(child);
    }
  }
  return nodes;
}

function finish(node: Node): void {
  if (node.isLink) {
    node.linked = node.length;
    node.looseLinked += node.loosePlain;
    node.loosePlain = node.prose = 0;
  } else if (node.isBlock) {
    if (node.name === "pre") node.prose = node.code = node.length;
    else if (node.loosePlain >= SHORTEST_SENTENCE && node.loosePlain > node.looseLinked) node.prose += node.loosePlain;
    node.loosePlain = node.looseLinked = 0;
  }
}

/** Sets the measures and places of a node, and of all that is not dropped from it. */
export function measure(root: Node): void {
  const nodes = reset(root);
  // Backwards, each node comes after all that it holds.
  for (let place = nodes.length - 1; place > 0; place--) {
    const node = nodes[place] as Node;
    const parent = node.parent as Node;
    finish(node);
    parent.length += node.length;
    parent.linked += node.linked;
    parent.prose += node.prose;
    parent.code += node.code;
    parent.loosePlain += node.loosePlain;
    parent.looseLinked += node.looseLinked;
    parent.hasTopHeading ||= node.hasTopHeading;
    if (node.last > parent.last) parent.last = node.last;
  }
  finish(root);
}
