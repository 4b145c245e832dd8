import type { Slot } from "../parse/outline.ts";
import type { Tree } from "../parse/tree.ts";
import { CHAINS, type Chain, nextSibling } from "./axes.ts";
import { namespacesOf } from "./namespaces.ts";
import { attributesOf, slotAt, type XPathNode } from "./nodes.ts";
import type { Step } from "./syntax.ts";

export type Filter = (node: XPathNode) => boolean;

/**
 * Visits the nodes on an axis that pass a filter, nearest first, until `visit` returns true. It may leave out those
 * whose place in document order is past the `horizon`.
 */
export type Walk = (from: XPathNode, horizon: number, visit: Filter) => void;

/** A shortcut is kept for every so many slots that fail in a row. */
const SHORTCUT_SPACING = 16;

/** Whether `other`, which must not come before `slot`, is inside it. An open slot contains all that has been read since. */
const contains = (slot: Slot, other: Slot) => slot.last < 0 || other.index <= slot.last;

/** Lets a walk jump over slots that are known to fail. It maps a slot's index to where the jump lands, or `null` for the end. */
class Shortcuts extends Map<number, Slot | null> {
  #starts: number[] = [];

  /** Starts a shortcut at this slot. */
  begin(slot: Slot): void {
    this.#starts.push(slot.index);
  }

  /** Ends all started shortcuts at this slot, where the walk has found a match or stopped. */
  end(slot: Slot | null | undefined): void {
    if (this.#starts.length === 0) return;
    for (const index of this.#starts) if (index !== slot?.index) this.set(index, slot ?? null);
    this.#starts = [];
  }
}

/**
 * Walks remember the runs of slots that failed, and later walks skip them. Otherwise `//b/preceding::p[1]` would go
 * all the way back to a distant `p` from every `b`.
 */
function walkChain(tree: Tree, axis: keyof typeof CHAINS, passes: Filter): Walk {
  const { first, next }: Chain = CHAINS[axis];
  const [withSelf, staysInside] = [axis.endsWith("self"), axis.startsWith("descendant")];
  const skipsAncestors = axis === "preceding";
  const [pastFailures, pastAncestors] = [new Shortcuts(), new Shortcuts()];
  let walks = 0;
  return (from, horizon, visit) => {
    // Most steps are walked only once, and would never use their shortcuts.
    const keepsShortcuts = ++walks > 1;
    if (withSelf && passes(from) && visit(from)) return;
    const origin = slotAt(from);
    let failures = 0;
    let slot: Slot | null | undefined = first(tree, from);
    while (slot && slot.index <= horizon && (!staysInside || contains(origin, slot))) {
      let shortcuts = pastFailures;
      if (skipsAncestors && contains(slot, origin)) {
        // This walk skips its own ancestor, but a walk from elsewhere may match it, so no shortcut may jump over it.
        pastFailures.end(slot);
        shortcuts = pastAncestors;
        shortcuts.begin(slot);
      } else if (passes(slot)) {
        pastFailures.end(slot);
        pastAncestors.end(slot);
        if (visit(slot)) return;
        failures = 0;
      } else if (keepsShortcuts && ++failures % SHORTCUT_SPACING === 0) pastFailures.begin(slot);
      // The document has been read up to the horizon, so the sibling of an open slot lies beyond it.
      if (next === nextSibling && slot.last < 0 && horizon < Infinity) break;
      const shortcut: Slot | null | undefined = shortcuts.size > 0 ? shortcuts.get(slot.index) : undefined;
      slot = shortcut === undefined ? next(tree, slot) : shortcut;
    }
    pastFailures.end(slot);
    pastAncestors.end(slot);
  };
}

/** A walk along a step's axis. Whether a node `passes` must not depend on where the walk began. */
export function walker(tree: Tree, { axis, test }: Step, passes: Filter): Walk {
  if (axis === "self") return (from, _, visit) => passes(from) && visit(from);
  if (axis === "parent") return ({ parent }, _, visit) => parent && passes(parent) && visit(parent);
  if (axis !== "attribute" && axis !== "namespace") return walkChain(tree, axis, passes);
  const only = typeof test === "object" && !test.prefix && test.local !== "*" && !tree.xml ? test.local : undefined;
  const list = axis === "attribute" ? attributesOf : namespacesOf;
  return (from, _, visit) => {
    for (const node of list(tree, from, only)) if (passes(node) && visit(node)) return;
  };
}
