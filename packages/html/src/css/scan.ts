import { holdsText, type Slot } from "../parse/outline.ts";
import { attributeOf, type Match, type Test, type Tree } from "../parse/tree.ts";
import type { Axis } from "./parse.ts";

/** A compound selector that is ready to run, with what follows it. */
export interface Step {
  axis: Axis;
  /** The name that an element must have. */
  name: string | undefined;
  /** Text that one of its attributes must hold. */
  needle: string | undefined;
  test: Test;
  next: Step | undefined;
  /** On the last step of a selector that ends in `::attr(NAME)`: that name. */
  attribute: string | undefined;
  /** Which of the comma-separated parts it is in. */
  part: number;
}

/** What follows the last step of a selector that ends in `::text`. */
export const TEXT: Step = {
  axis: "child",
  name: "",
  needle: undefined,
  test: () => false,
  next: undefined,
  attribute: undefined,
  part: 0,
};

const goesDown = ({ axis }: Step) => axis === "descendant" || axis === "subtree";
const goesOn = ({ axis }: Step) => axis !== "adjacent";
const only = (steps: Step[], keep: (step: Step) => boolean) => (steps.every(keep) ? steps : steps.filter(keep));
const plus = (steps: Step[], step: Step) => (steps.includes(step) ? steps : [...steps, step]);

/** Whether a start tag may contain some text: as it is, or partly written as a character reference. */
function mayHold(markup: string, { start, end }: Slot, needle: string): boolean {
  if (end - start < needle.length) return false;
  const written = markup.slice(start, end);
  return written.includes(needle) || written.includes("&");
}

/** Most elements are ruled out by their markup, before a node is made for them. */
function passes(tree: Tree, slot: Slot, { name, needle, test }: Step): boolean {
  if (name !== undefined && name !== slot.tag?.localName) return false;
  if (needle !== undefined && !slot.tag?.isFrame) {
    if (!mayHold(tree.markup, slot, needle)) return false;
  }
  return test(tree.element(slot));
}

/** Adds a matched element to the results, followed by any of its attributes that were asked for, each once. */
function take(tree: Tree, slot: Slot, ends: Step[], found: Match[]): void {
  const owner = tree.element(slot);
  const names = ends.sort((a, b) => a.part - b.part).map(({ attribute }) => attribute);
  if (names.includes(undefined)) found.push(owner);
  for (const [index, name] of names.entries()) {
    if (name === undefined || names.indexOf(name) < index) continue;
    const value = attributeOf(owner, name);
    if (value !== undefined) found.push({ owner, name, value });
  }
}

/**
 * Adds a context's matches to `found`, until that has `enough`. It is one pass in document order, in which each
 * element hands the steps that are still to be tried to its children and to its next sibling. So it sees nothing
 * above its context, and reads no further than its last match needs.
 */
export function scan(tree: Tree, context: Slot, first: Step[], found: Match[], enough: number): void {
  /** The steps to try on the next node, by its depth below the context. */
  const pending = [first];
  let steps = first;
  let down = only(first, goesDown);
  let on = first;
  for (let slot = tree.at(context.index); slot && slot.depth >= context.depth; slot = tree.at(slot.index + 1)) {
    const level = slot.depth - context.depth;
    const due = pending[level] as Step[];
    if (level === 0 && due.length === 0) return;
    if (due !== steps) {
      steps = due;
      down = only(due, goesDown);
      on = only(due, goesOn);
    }
    if (!slot.tag && level > 0) {
      if (down !== steps && steps.includes(TEXT) && holdsText(slot) && found.push(tree.node(slot)) >= enough) return;
      continue;
    }
    if (!slot.tag && slot !== context) continue;
    let inside = down;
    let after = slot === context ? [] : on;
    let ends: Step[] | undefined;
    for (let at = 0; at < steps.length; at++) {
      const step = steps[at] as Step;
      if (!slot.tag || !passes(tree, slot, step)) continue;
      let last = step;
      if (last.next?.axis === "subtree") {
        last = last.next;
        inside = plus(inside, last);
      }
      const { next } = last;
      if (!next) ends = plus(ends ?? [], last);
      else if (next.axis === "adjacent" || next.axis === "sibling") after = plus(after, next);
      else inside = plus(inside, next);
    }
    if (ends) take(tree, slot, ends, found);
    if (found.length >= enough || (level === 0 && inside.length + after.length === 0)) return;
    pending[level] = after;
    pending[level + 1] = inside;
    if (inside.length === 0) slot = tree.at(tree.lastIn(slot)) as Slot;
  }
}
