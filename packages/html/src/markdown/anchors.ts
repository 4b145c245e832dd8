import { holdsText, type Slot } from "../parse/outline.ts";
import type { Tree } from "../parse/tree.ts";
import { UNREADABLE } from "./tags.ts";

/** How many nodes are searched, inside a heading and before it. */
const NEAR = 32;
/** Elements whose id is never a heading's anchor, even if the heading is the first thing in them. */
const NO_TARGET = /^(?:html|head|body|main|input|button|template|noscript)$/;

/** The names by which a fragment can reach an element. */
function namesOf(tree: Tree, slot: Slot): string[] {
  if (!slot.tag || !/id|name/i.test(tree.markup.slice(slot.start, slot.end))) return [];
  const { id, name } = tree.attributes(slot);
  return [id, slot.tag.name === "a" ? name : undefined].filter((value): value is string => !!value);
}

/** The element that each fragment reaches. Where a page repeats an id, that is the first. */
function targetsIn(tree: Tree): Map<string, Slot> {
  const targets = new Map<string, Slot>();
  for (let slot = tree.at(0); slot; slot = tree.at(slot.index + 1)) {
    for (const name of namesOf(tree, slot)) if (!targets.has(name)) targets.set(name, slot);
  }
  return targets;
}

/** The elements that start before a heading with nothing to see in between, nearest first. */
function leadingTo(tree: Tree, heading: Slot): Slot[] {
  const slots: Slot[] = [];
  for (let index = heading.index - 1; index > 0 && index >= heading.index - NEAR; index--) {
    const slot = tree.at(index) as Slot;
    if (slot.tag?.name === "img" || (holdsText(slot) && /\S/.test(tree.data(slot)))) break;
    if (slot.tag) slots.push(slot);
  }
  return slots;
}

/** The id that takes a browser to a heading. If several do, it is the one that the heading's permalink names. */
export function anchorOf(tree: Tree, heading: Slot): string | null {
  const inside: Slot[] = [];
  for (let index = heading.index + 1; index <= Math.min(tree.lastIn(heading), heading.index + NEAR); index++) {
    const slot = tree.at(index) as Slot;
    if (slot.tag && UNREADABLE.has(slot.tag.name)) index = slot.last;
    else if (slot.tag) inside.push(slot);
  }
  const before = leadingTo(tree, heading);
  const targets = tree.derived(targetsIn, () => targetsIn(tree));
  // MediaWiki and Sphinx write a heading's old names as empty elements, so those come after the others.
  const anchors = [
    heading,
    ...inside.filter(({ tag, index, last }) => tag?.name === "span" && last > index),
    ...before.filter(({ tag, last }) => tag?.name === "section" && last >= heading.index).slice(0, 1),
    ...inside,
    ...before,
  ].flatMap((slot) => {
    const name = slot.tag?.name ?? "";
    if (NO_TARGET.test(name) || UNREADABLE.has(name) || tree.attributes(slot).hidden !== undefined) return [];
    return namesOf(tree, slot).filter((anchor) => targets.get(anchor) === slot);
  });
  const linked = inside.map((slot) => tree.attributes(slot).href);
  return anchors.find((anchor) => linked.includes(`#${anchor}`)) ?? anchors[0] ?? null;
}
