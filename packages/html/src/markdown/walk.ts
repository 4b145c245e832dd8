import type { Node } from "./node.ts";

const NEAR = 24;

export interface Visitor {
  /** Gives false to pass over the element's content and its `leave`. */
  enter?(node: Node): boolean;
  leave?(node: Node): void;
  text?(text: string, parent: Node): void;
}

/** Visits a node and what is not dropped from it, in document order. It does not recurse, so any depth will do. */
export function walk(root: Node, visitor: Visitor): void {
  if (visitor.enter?.(root) === false) return;
  const open = [root];
  const places = [0];
  for (let level = 0; level >= 0; ) {
    const node = open[level] as Node;
    const place = places[level] as number;
    if (place >= node.children.length) {
      visitor.leave?.(node);
      level--;
      continue;
    }
    const child = node.children[place] as Node | string;
    places[level] = place + 1;
    if (typeof child === "string") visitor.text?.(child, node);
    else if (!child.dropped && visitor.enter?.(child) !== false) {
      open[++level] = child;
      places[level] = 0;
    }
  }
}

/** The elements that pass a test, the root included, but not those inside one another. */
export function outermost(root: Node, test: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  walk(root, {
    enter(node) {
      if (!test(node)) return true;
      found.push(node);
      return false;
    },
  });
  return found;
}

/** The first element that passes a test, among a node and its first few descendants. Its cost has a bound. */
export function findNear(root: Node, test: (node: Node) => boolean, most = NEAR): Node | undefined {
  const queue = [root];
  for (const node of queue) {
    if (test(node)) return node;
    for (let place = 0; place < node.children.length && place < most * 2 && queue.length < most; place++) {
      const child = node.children[place];
      if (typeof child === "object") queue.push(child);
    }
  }
  return undefined;
}

/** A node and its ancestors, from the inside out. */
export function lineageOf(node: Node): Node[] {
  const lineage = [node];
  for (let outer = node.parent; outer; outer = outer.parent) lineage.push(outer);
  return lineage;
}

export function textIn(root: Node): string {
  let all = "";
  walk(root, { text: (text) => (all += text) });
  return all;
}
