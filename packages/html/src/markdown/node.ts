import { holdsText, type Slot } from "../parse/outline.ts";
import type { Tree } from "../parse/tree.ts";
import { BLOCKS, UNREADABLE } from "./tags.ts";

type Attributes = Readonly<Record<string, string | undefined>>;

const NO_ATTRIBUTES: Attributes = {};
/** An ideograph, a kana or a Hangul syllable says about as much as this many letters. */
const IDEOGRAPH_LENGTH = 3;

/** A copy of an element, which may be changed: the page's own tree is shared with other readers. */
export class Node {
  name: string;
  parent: Node | undefined;
  children: (Node | string)[] = [];
  /** Whether it is left out, with all that it holds. */
  dropped = false;
  /** The label of the tab that opens it. */
  label: string | undefined = undefined;
  readonly isLink: boolean;
  readonly isBlock: boolean;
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
  /** How much is in no block inside it, outside links and in them. */
  loosePlain = 0;
  looseLinked = 0;
  /** Whether it is an `<h1>`, or holds one. */
  hasTopHeading = false;
  /** Its place in document order, and that of its last descendant. Dropping nodes changes neither. */
  first = 0;
  last = 0;

  readonly #tree: Tree;
  readonly #slot: Slot;
  #attributes: Attributes | undefined = undefined;

  constructor(tree: Tree, slot: Slot, parent: Node | undefined) {
    this.#tree = tree;
    this.#slot = slot;
    this.name = slot.tag?.name ?? "div";
    this.parent = parent;
    this.isLink = this.name === "a" && /href/i.test(tree.markup.slice(slot.start, slot.end));
    this.isBlock = BLOCKS.has(this.name);
  }

  /** They are read on demand, since most of a page's elements are in menus that are dropped whole. */
  get attributes(): Attributes {
    const slot = this.#slot;
    this.#attributes ??= slot.tag && slot.end - slot.start > 1 ? this.#tree.element(slot).attribs : NO_ATTRIBUTES;
    return this.#attributes;
  }

  get classes(): string {
    return this.attributes.class ?? "";
  }

  /** The elements in it that are not dropped. */
  get elements(): Node[] {
    return this.children.filter((child): child is Node => typeof child !== "string" && !child.dropped);
  }

  get isMain(): boolean {
    return this.name === "main" || this.attributes.role === "main";
  }

  get isMostlyLinks(): boolean {
    return this.linked > this.length / 2;
  }

  /** Whether the other is this one, or inside it. */
  holds(other: Node | undefined): boolean {
    return other !== undefined && this.first <= other.first && other.first <= this.last;
  }
}

function lengthOf(text: string): number {
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 32 && code !== 0xa0) length += code >= 0x3040 && code <= 0xd7af ? IDEOGRAPH_LENGTH : 1;
  }
  return length;
}

/** Copies an element or a document, without the `excluded` slots and those that hold nothing to read. */
export function copyOf(tree: Tree, top: Slot, excluded: ReadonlySet<Slot>): Node {
  const root = new Node(tree, top, undefined);
  const open = [root];
  const excludes = excluded.size > 0;
  for (let index = top.index + 1, last = tree.lastIn(top); index <= last; index++) {
    const slot = tree.at(index) as Slot;
    const level = slot.depth - top.depth;
    const parent = open[level - 1] as Node;
    if ((excludes && excluded.has(slot)) || (slot.tag && UNREADABLE.has(slot.tag.name))) index = slot.last;
    else if (slot.tag) {
      const node = new Node(tree, slot, parent);
      parent.children.push(node);
      open[level] = node;
    } else if (holdsText(slot)) {
      const text = tree.data(slot);
      parent.children.push(text);
      parent.ownLength += lengthOf(text);
    }
  }
  return root;
}
