import type { AnyNode } from "domhandler";
import { ENDED_BY, RANKS, VOID } from "./nesting.ts";
import { type Content, Tag, type TokenListener } from "./tokens.ts";

/** A tag name, with how its elements nest. */
export class ElementTag extends Tag {
  /** The name that queries see. */
  readonly localName: string;
  readonly isVoid: boolean;
  /** Whether it is HTML's `html`, `head` or `body`. */
  readonly isFrame: boolean;
  readonly endedBy: ReadonlySet<string> | undefined;
  readonly rank: number;
  /** The innermost open element of this name. */
  open: Slot | undefined = undefined;

  constructor(name: string, xml: boolean, strip: boolean) {
    super(name, xml);
    this.localName = strip ? name.slice(name.indexOf(":") + 1) : name;
    this.isVoid = VOID.has(name);
    this.isFrame = !xml && (name === "html" || name === "head" || name === "body");
    this.endedBy = ENDED_BY.get(name);
    this.rank = xml ? 0 : (RANKS.get(name) ?? 0);
  }
}

/** A light record of a node: where it is in the document and in the markup. The full node is made only on demand. */
export interface Slot {
  type: Content | "element" | "document";
  tag: ElementTag | undefined;
  /** Its place in document order. */
  index: number;
  /** The index of its last descendant, or its own if it has none. It is -1 until the element is closed. */
  last: number;
  depth: number;
  parent: Slot | undefined;
  /** The nearest ancestor that has the same name. */
  namesake: Slot | undefined;
  /** The offsets of its content or, for an element, of its attributes. */
  start: number;
  end: number;
  node: AnyNode | undefined;
}

/** Is called with markup that belongs to a node that came before it: more text, or a second `<body>` tag's attributes. */
export type Extend = (slot: Slot, type: Slot["type"], start: number, end: number) => void;

export const holdsText = ({ type }: Slot): boolean => type === "text" || type === "verbatim";

/** Nests XML tokens into slots, however damaged they are. Each takes constant time, whatever the depth. */
export class Outline implements TokenListener<ElementTag> {
  /** In document order, starting with the document itself. */
  readonly slots: Slot[] = [];
  deepest = 0;
  protected innermost: Slot;
  readonly #tags = new Map<string, ElementTag>();
  readonly #ranked: ElementTag[] = [];

  constructor(
    readonly xml: boolean,
    readonly strip: boolean,
    protected readonly extend: Extend,
  ) {
    this.innermost = this.#add("document", undefined, undefined, 0, 0);
    this.innermost.last = -1;
  }

  tag(name: string): ElementTag {
    let tag = this.#tags.get(name);
    if (!tag) {
      tag = new ElementTag(name, this.xml, this.strip);
      this.#tags.set(name, tag);
      if (tag.rank > 0) this.#ranked.push(tag);
    }
    return tag;
  }

  /** Whether a tag of this name has come so far. */
  knows(name: string): boolean {
    return this.#tags.has(name);
  }

  startTag(tag: ElementTag, start: number, end: number, selfClosing: boolean): void {
    this.open(tag, start, end);
    if (selfClosing) this.closeTo(this.innermost.depth - 1);
  }

  endTag({ open, rank }: ElementTag): void {
    if (!open) return;
    if (open !== this.innermost) {
      for (const other of this.#ranked) if (other.rank > rank && other.open && other.open.depth > open.depth) return;
    }
    this.closeTo(open.depth - 1);
  }

  content(type: Content, start: number, end: number): void {
    const { innermost, slots } = this;
    if (type !== "comment") {
      if (start === end || innermost.depth === 0) return;
      const previous = slots[slots.length - 1] as Slot;
      if (previous.parent === innermost && holdsText(previous)) {
        this.extend(previous, type, start, end);
        return;
      }
    }
    this.#add(type, undefined, innermost, start, end);
  }

  end(): void {
    this.closeTo(0);
    this.innermost.last = this.slots.length - 1;
  }

  protected open(tag: ElementTag, start = 0, end = 0): void {
    const slot = this.#add("element", tag, this.innermost, start, end);
    slot.last = -1;
    slot.namesake = tag.open;
    tag.open = slot;
    this.innermost = slot;
    if (slot.depth > this.deepest) this.deepest = slot.depth;
  }

  protected closeTo(depth: number): void {
    for (let slot = this.innermost; slot.depth > depth; slot = this.innermost) {
      slot.last = this.slots.length - 1;
      (slot.tag as ElementTag).open = slot.namesake;
      this.innermost = slot.parent as Slot;
    }
  }

  #add(type: Slot["type"], tag: Slot["tag"], parent: Slot["parent"], start: number, end: number): Slot {
    const index = this.slots.length;
    const depth = parent ? parent.depth + 1 : 0;
    const slot = { type, tag, index, last: index, depth, parent, namesake: undefined, start, end, node: undefined };
    this.slots.push(slot);
    return slot;
  }
}
