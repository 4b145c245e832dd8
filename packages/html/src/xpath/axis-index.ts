import type { Slot } from "../parse/outline.ts";
import type { Tree } from "../parse/tree.ts";
import { isSlot, type NodeList, reversed, slotAt, type XPathNode } from "./nodes.ts";
import type { Axis } from "./syntax.ts";
import type { Filter, Walk } from "./walk.ts";

/** The first whole number below `end` that fails a test, or else `end`. All numbers after a failing one must fail too. */
function firstFailing(end: number, holds: (at: number) => boolean): number {
  let [low, high] = [0, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How many of some slots, which are in document order, come before a place. */
const countBefore = (slots: readonly Slot[], index: number): number =>
  firstFailing(slots.length, (at) => (slots[at] as Slot).index < index);

/** The slots from one place up to, but without, another. */
function between(slots: readonly Slot[], start: number, end: number): NodeList {
  const skipped = countBefore(slots, start);
  return { length: countBefore(slots, end) - skipped, at: (place) => slots[skipped + place] };
}

/**
 * All the slots of a document that pass a step's filter. Binary searches then tell how many of them are on an axis, and
 * which one has a given position, without a walk along the axis.
 */
class AxisIndex {
  readonly #all: Slot[] = [];
  readonly #byParent = new Map<Slot | undefined, Slot[]>();
  /** By how many of their ancestors pass too. */
  readonly #byLevel: Slot[][] = [];

  constructor(tree: Tree, passes: Filter) {
    const open: Slot[] = [];
    for (let index = 0, last = tree.lastIn(tree.at(0) as Slot); index <= last; index++) {
      const slot = tree.at(index) as Slot;
      if (!passes(slot)) continue;
      while ((open.at(-1)?.last ?? index) < index) open.pop();
      if (open.length === this.#byLevel.length) this.#byLevel.push([]);
      if (!this.#byParent.has(slot.parent)) this.#byParent.set(slot.parent, []);
      this.#all.push(slot);
      this.#byParent.get(slot.parent)?.push(slot);
      this.#byLevel[open.length]?.push(slot);
      open.push(slot);
    }
  }

  /** The nodes on an axis, nearest first; or `undefined` for an axis that the index does not cover. */
  list(axis: Axis, from: XPathNode): NodeList | undefined {
    // An attribute's place is a fraction, between its element and that element's first child.
    const { index } = from;
    if (axis === "ancestor") return reversed(this.#ancestors(index));
    if (axis === "preceding") return reversed(this.#preceding(slotAt(from).index));
    if (axis === "following") return between(this.#all, isSlot(from) ? from.last + 1 : index, Infinity);
    if (!isSlot(from)) return undefined;
    if (axis === "ancestor-or-self") return reversed(this.#ancestors(index + 0.5));
    if (axis === "descendant") return between(this.#all, index + 1, from.last + 1);
    if (axis === "descendant-or-self") return between(this.#all, index, from.last + 1);
    if (axis === "child") return this.#byParent.get(from) ?? [];
    const siblings = this.#byParent.get(from.parent) ?? [];
    if (axis === "following-sibling") return between(siblings, index + 1, Infinity);
    return axis === "preceding-sibling" ? reversed(between(siblings, 0, index)) : undefined;
  }

  /** The slots around a place, outermost first. Each is the last of its level to start before the place. */
  #ancestors(index: number): { length: number; at: (level: number) => Slot | undefined } {
    const at = (level: number) => {
      const slots = this.#byLevel[level] as Slot[];
      return slots[countBefore(slots, index) - 1];
    };
    return { length: firstFailing(this.#byLevel.length, (level) => (at(level)?.last ?? -1) >= Math.floor(index)), at };
  }

  /** The slots that start before a place, except its ancestors, in document order. */
  #preceding(index: number): NodeList {
    const all = this.#all;
    const ancestors = this.#ancestors(index);
    const precedingOf = (level: number) => countBefore(all, (ancestors.at(level) as Slot).index) - level;
    return {
      length: countBefore(all, index) - ancestors.length,
      at: (place) => all[place + firstFailing(ancestors.length, (level) => precedingOf(level) <= place)],
    };
  }
}

/** An index costs a pass over the document, so it is built only once long walks have found this many nodes in all. */
const NODES_BEFORE_INDEX = 1000;
const LONG_WALK = 16;

/** Makes a function that lists the whole of an axis, nearest first. Asked from every node, it takes near-linear time. */
export function lister(tree: Tree, axis: Axis, passes: Filter, walk: Walk): (from: XPathNode) => NodeList {
  let index: AxisIndex | undefined;
  let walked = 0;
  return (from) => {
    if (walked > NODES_BEFORE_INDEX) index ??= new AxisIndex(tree, passes);
    const indexed = index?.list(axis, from);
    if (indexed) return indexed;
    const found: XPathNode[] = [];
    walk(from, Infinity, (node) => {
      found.push(node);
      return false;
    });
    if (found.length > LONG_WALK) walked += found.length;
    return found;
  };
}
