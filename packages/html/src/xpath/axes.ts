import type { Slot } from "../parse/outline.ts";
import type { Tree } from "../parse/tree.ts";
import { isSlot, slotAt, type XPathNode } from "./nodes.ts";
import type { Axis } from "./syntax.ts";

/** An axis as a linked list of slots. The slot after a given one is the same wherever the walk began. */
export interface Chain {
  first(tree: Tree, from: XPathNode): Slot | undefined;
  next(tree: Tree, slot: Slot): Slot | undefined;
}

const after = (tree: Tree, slot: Slot) => tree.at(slot.index + 1);
const before = (tree: Tree, slot: Slot) => (slot.index > 0 ? tree.at(slot.index - 1) : undefined);
const pastSubtree = (tree: Tree, slot: Slot) => tree.at(tree.lastIn(slot) + 1);
const parent = (_: Tree, node: XPathNode) => node.parent;

function firstChild(tree: Tree, node: XPathNode): Slot | undefined {
  const slot = isSlot(node) ? after(tree, node) : undefined;
  return slot?.parent === node ? slot : undefined;
}

export function nextSibling(tree: Tree, node: XPathNode): Slot | undefined {
  const slot = isSlot(node) && node.parent ? pastSubtree(tree, node) : undefined;
  return slot?.parent === node.parent ? slot : undefined;
}

function previousSibling(tree: Tree, node: XPathNode): Slot | undefined {
  let slot = isSlot(node) ? before(tree, node) : undefined;
  if (slot === node.parent) return undefined;
  while (slot && slot.parent !== node.parent) slot = slot.parent;
  return slot;
}

const ancestors: Chain = { first: parent, next: parent };
const descendants: Chain = { first: firstChild, next: after };

/**
 * The axes that may hold many slots, without the node that they start from. `descendant` runs on past the end of the
 * subtree, and `preceding` passes through ancestors: the walk leaves those out.
 */
export const CHAINS = {
  ancestor: ancestors,
  "ancestor-or-self": ancestors,
  child: { first: firstChild, next: nextSibling },
  descendant: descendants,
  "descendant-or-self": descendants,
  following: {
    first: (tree, from) => (isSlot(from) ? pastSubtree(tree, from) : after(tree, from.parent)),
    next: after,
  },
  "following-sibling": { first: nextSibling, next: nextSibling },
  preceding: { first: (tree, from) => before(tree, slotAt(from)), next: before },
  "preceding-sibling": { first: previousSibling, next: previousSibling },
} satisfies Partial<Record<Axis, Chain>>;

/** Whether an axis runs against document order. */
export const isReverse = (axis: Axis): boolean => /^(ancestor|parent|preceding)/.test(axis);
