import { holdsText, type Slot } from "../parse/outline.ts";
import { detach } from "../parse/source.ts";
import type { Attributes } from "../parse/tags.ts";
import type { Tree } from "../parse/tree.ts";

/** An element that may hold a link. Copy any attribute that you keep: as a slice, it holds the whole page in memory. */
export interface LinkElement {
  attributes: Record<string, string>;
  text: string;
}

/** Whether an element is wanted. */
export type Wants = (tag: string, attributes: Attributes) => boolean;

interface Span {
  element: LinkElement;
  slot: Slot;
  start: number;
  end: number;
}

/** Gathers a tree's wanted elements, with their text. */
export class LinkCollector {
  /** By their slots, so that an element in several regions counts once. */
  readonly found = new Map<Slot, LinkElement>();
  readonly #open: Span[] = [];
  #ended: Span[] = [];
  #text = "";

  constructor(
    readonly tree: Tree,
    readonly tags: (tag: string) => boolean,
    readonly wants: Wants,
  ) {}

  /** Looks in subtrees that are in document order, at each node once. */
  collect(regions: Slot[]): void {
    const { tree } = this;
    const open = this.#open;
    let index = 0;
    for (const region of regions) {
      const last = tree.lastIn(region);
      for (index = Math.max(index, region.index); index <= last; index++) {
        const slot = tree.at(index) as Slot;
        if (slot.tag) this.#start(slot, slot.tag.name);
        else if (open.length > 0 && holdsText(slot)) this.#text += tree.data(slot);
        while (open.length > 0 && open.at(-1)?.slot.last === index) this.#end();
      }
    }
  }

  #start(slot: Slot, tag: string): void {
    // Anchors do not nest, so one that was left open ends at the next.
    if (tag === "a" && this.#open.at(-1)?.slot.tag === slot.tag) this.#end();
    if (!this.tags(tag)) return;
    const attributes = this.tree.element(slot).attribs;
    if (!this.wants(tag, attributes)) return;
    const element = { attributes, text: "" };
    this.found.set(slot, element);
    this.#open.push({ element, slot, start: this.#text.length, end: 0 });
  }

  /** Nested elements share one copy of the outermost one's text, which keeps memory linear. */
  #end(): void {
    const span = this.#open.pop() as Span;
    span.end = this.#text.length;
    this.#ended.push(span);
    if (this.#open.length > 0) return;
    const text = detach(this.#text);
    for (const { element, start, end } of this.#ended) element.text = text.slice(start, end);
    this.#ended = [];
    this.#text = "";
  }
}
