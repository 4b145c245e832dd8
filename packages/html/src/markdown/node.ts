import type { Slot } from "../parse/outline.ts";
import { detach } from "../parse/source.ts";
import type { Tree } from "../parse/tree.ts";
import { anchorOf } from "./anchors.ts";
import { BLOCKS } from "./tags.ts";

type Attributes = Readonly<Record<string, string | undefined>>;

/** What nodes are copied from. */
export interface Origin {
  tree: Tree;
  attributesOf(slot: Slot): Attributes;
  /** How many frames it is inside. */
  depth: number;
  /** Reads the markup in a frame's `srcdoc`. */
  frameOf(markup: string): Origin;
}

const NO_ATTRIBUTES: Attributes = Object.create(null);
/** An element's classes are read again for each of its children, so their length needs a bound. */
const LONGEST_CLASSES = 1000;
const FEW = 12;

/** A copy of an element, which may be changed: the page's own tree is shared with other readers. */
export class Node {
  name: string;
  parent: Node | undefined;
  /** The element before it in its parent, as the page has them. */
  previous: Node | undefined = undefined;
  children: (Node | string)[] = [];
  /** Whether it is left out, with all that it holds. */
  dropped = false;
  /** The label of the tab that opens it. */
  label: string | undefined = undefined;
  readonly isLink: boolean;
  isBlock: boolean;
  /** The length of its text, without that of the elements in it. Lengths leave out white space. */
  ownLength = 0;

  // `measure` sets the rest, and sets them again after something is dropped.
  /** The length of all its text. */
  length = 0;
  /** How much of that is in links. */
  linked = 0;
  /** How much is in sentences or code, rather than in labels and links. */
  prose = 0;
  /** How much is in code blocks. */
  code = 0;
  /**
   * The length of the text that is in no inner block: outside links (`loosePlain`), and inside them (`looseLinked`).
   */
  loosePlain = 0;
  looseLinked = 0;
  /** Whether it is an `<h1>`, or holds one. */
  hasTopHeading = false;
  /** Its place in document order, and that of its last descendant. Dropping nodes changes neither. */
  first = 0;
  last = 0;

  readonly #origin: Origin;
  readonly #slot: Slot;
  #attributes: Attributes | undefined = undefined;
  #classes: string | undefined = undefined;

  constructor(origin: Origin, slot: Slot, parent: Node | undefined) {
    this.#origin = origin;
    this.#slot = slot;
    this.name = slot.tag?.name ?? "div";
    this.parent = parent;
    this.isLink = this.name === "a" && /href/i.test(origin.tree.markup.slice(slot.start, slot.end));
    this.isBlock = BLOCKS.has(this.name);
  }

  /** They are read on demand, since most of a page's elements are in menus that are dropped whole. */
  get attributes(): Attributes {
    const slot = this.#slot;
    this.#attributes ??= slot.tag && slot.end - slot.start > 1 ? this.#origin.attributesOf(slot) : NO_ATTRIBUTES;
    return this.#attributes;
  }

  /** The id that a URL's fragment can reach it by. What is in a frame has none. */
  get anchor(): string | null {
    const anchor = this.#origin.depth === 0 ? anchorOf(this.#origin.tree, this.#slot) : null;
    return anchor && detach(anchor);
  }

  get classes(): string {
    this.#classes ??= this.attributes.class?.slice(0, LONGEST_CLASSES) ?? "";
    return this.#classes;
  }

  /** The elements in it that are not dropped. */
  get elements(): Node[] {
    return this.children.filter((child): child is Node => typeof child !== "string" && !child.dropped);
  }

  get isMain(): boolean {
    return (this.name === "main" || this.attributes.role === "main") && this.#origin.depth === 0;
  }

  get isMostlyLinks(): boolean {
    return this.linked > this.length / 2;
  }

  /** Whether it holds so few elements that reading all of them costs next to nothing. */
  get isShallow(): boolean {
    return this.last - this.first <= FEW;
  }

  /** Whether the other is this one, or inside it. */
  holds(other: Node | undefined): boolean {
    return other !== undefined && this.first <= other.first && other.first <= this.last;
  }
}
