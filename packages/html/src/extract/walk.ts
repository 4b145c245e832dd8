import { holdsText, type Slot } from "../parse/outline.ts";
import type { Source } from "../parse/source.ts";
import { unlimitedTreeOf } from "../parse/tree.ts";

/** Is called for a page's nodes. Copy any attribute or text that you keep: as a slice, it holds the whole page in memory. */
export interface Visitor {
  open: (tag: string, attributes: Record<string, string>) => void;
  text: (text: string) => void;
  close: (tag: string) => void;
}

/**
 * Goes over a page's elements and text once, in document order, sharing its parse with any selectors.
 *
 * ```ts
 * walk(page, { open: (tag, { id }) => void (id && ids.add(id)), text() {}, close() {} });
 * ```
 */
export function walk(source: Source, visitor: Visitor): void {
  const tree = unlimitedTreeOf(source);
  tree.lastIn(tree.at(0) as Slot);
  const open: Slot[] = [];
  for (let slot = tree.at(1); slot; slot = tree.at(slot.index + 1)) {
    if (slot.tag) {
      visitor.open(slot.tag.name, tree.element(slot).attribs);
      open.push(slot);
    } else if (holdsText(slot)) visitor.text(tree.data(slot));
    while (open.at(-1)?.last === slot.index) visitor.close(open.pop()?.tag?.name as string);
  }
}
