import { type AnyNode, type ChildNode, Comment, Document, Element, type ParentNode, Text } from "domhandler";
import { decodeHTML, decodeXML } from "entities/decode";
import { type ElementTag, type Extend, holdsText, Outline, type Slot } from "./outline.ts";
import { HtmlOutline } from "./outline-html.ts";
import { type Attributes, scanAttributes } from "./tags.ts";
import { Tokenizer } from "./tokens.ts";

const READ_AHEAD = 8;

export const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);
export const declaresNamespace = (name: string): boolean => name === "xmlns" || name.startsWith("xmlns:");

function withoutNamespaces(attributes: Attributes): Attributes {
  const kept = Object.entries(attributes).filter(([name]) => !declaresNamespace(name));
  return Object.fromEntries(kept.map(([name, value]) => [withoutPrefix(name), value]));
}

/**
 * A document that is read only as far as it is asked about, and makes only the nodes that are asked for. A node's
 * `startIndex` is its place in document order, so a subtree is a range and nothing needs recursion. Nodes know their
 * parents, children and siblings only once `nodes` has been read.
 */
export class Tree {
  readonly markup: string;
  /** Only a browser's tree has this: SVG's names that have capitals, such as `viewBox`, by their lower case. */
  casedNames: ReadonlyMap<string, string> | undefined;
  readonly #outline: Outline;
  readonly #tokenizer: Tokenizer<ElementTag>;
  /** The attributes of `<html>` and `<body>` tags that came when those elements were open already. */
  readonly #late = new Map<Slot, Attributes>();
  readonly #derived = new Map<unknown, unknown>();
  #ended = false;
  #frameRead = false;
  #linked: AnyNode[] | undefined;

  /** For a document that another parser has read, `markup` is a function that fills the outline and then gives it. */
  constructor(
    markup: string | ((outline: Outline) => string),
    readonly xml: boolean,
    strip: boolean,
  ) {
    const extend: Extend = (slot, type, start, end) => {
      if (type === "element") this.#late.set(slot, this.#attributes(start, this.#late.get(slot) ?? this.#own(slot)));
      else ((slot.node ?? this.#make(slot)) as Text).data += this.#content(type, start, end);
    };
    const isRead = typeof markup !== "string";
    this.#outline = xml || isRead ? new Outline(xml, strip, extend) : new HtmlOutline(markup, extend);
    this.markup = isRead ? markup(this.#outline) : markup;
    this.#tokenizer = new Tokenizer(this.markup, xml, this.#outline);
    if (isRead) this.#tokenizer.offset = this.markup.length;
  }

  /** The outermost element, or the document if it has none. */
  get root(): AnyNode {
    let index = 1;
    while (this.at(index)?.type === "comment") index++;
    return this.node(this.at(index) ?? (this.at(0) as Slot));
  }

  /** Every node, linked, in document order and starting with the document itself. */
  get nodes(): AnyNode[] {
    return this.link();
  }

  /** How deep the elements nest, in all of the document. */
  get depth(): number {
    while (this.#advance());
    return this.#outline.deepest;
  }

  /** The slot at a place in document order, if the document is that long. */
  at(index: number): Slot | undefined {
    const { slots } = this.#outline;
    return index < slots.length ? slots[index] : this.#readTo(index);
  }

  /** False if no element has the name, which is in lower case. It parses nothing. */
  mayHave(name: string): boolean {
    return this.#outline.knows(name) || new RegExp(`<${name}`, "i").test(this.markup.slice(this.#tokenizer.offset));
  }

  slotOf(node: AnyNode): Slot {
    return this.#outline.slots[node.startIndex ?? 0] as Slot;
  }

  /** The place of a slot's last descendant, or its own. */
  lastIn(slot: Slot): number {
    while (slot.last < 0) this.#advance();
    return slot.last;
  }

  /** A slot's domhandler node, which is made on first use. */
  node(slot: Slot): AnyNode {
    if (holdsText(slot)) this.at(slot.index + 1);
    else if (slot.tag?.isFrame) this.#readFrame();
    return slot.node ?? this.#make(slot);
  }

  element(slot: Slot): Element {
    return this.node(slot) as Element;
  }

  /**
   * An HTML element's attributes, without the cost of its node. With no prototype V8 makes the record a hash table, which
   * is quicker to ask for many names than objects of thousands of shapes are.
   */
  attributes(slot: Slot): Attributes {
    return slot.tag?.isFrame ? this.element(slot).attribs : this.#attributes(slot.start, Object.create(null));
  }

  /** What a text or a comment holds, without the cost of its node. */
  data(slot: Slot): string {
    this.at(slot.index + 1);
    return (slot.node as Text | undefined)?.data ?? this.#content(slot.type, slot.start, slot.end);
  }

  /** Reads all of the document, and links its nodes. */
  link(): AnyNode[] {
    this.at(Infinity);
    this.#linked ??= this.#outline.slots.map((slot) => {
      const node = this.node(slot) as ChildNode;
      if (!slot.parent) return node;
      node.parent = slot.parent.node as ParentNode;
      node.prev = node.parent.children.at(-1) ?? null;
      if (node.prev) node.prev.next = node;
      node.parent.children.push(node);
      return node;
    });
    return this.#linked;
  }

  /** Caches a value under a key, for as long as the tree lives. */
  derived<T>(key: unknown, make: () => T): T {
    if (!this.#derived.has(key)) this.#derived.set(key, make());
    return this.#derived.get(key) as T;
  }

  #readTo(index: number): Slot | undefined {
    const { slots } = this.#outline;
    // A few nodes at a time are quicker than one.
    while (index + READ_AHEAD >= slots.length && this.#advance());
    return index < slots.length ? slots[index] : undefined;
  }

  #advance(): boolean {
    if (this.#ended) return false;
    this.#ended = !this.#tokenizer.step();
    if (this.#ended) this.#outline.end();
    return true;
  }

  /** Reads past whatever may be an `<html>` or `<body>` tag, since each adds attributes to its element. */
  #readFrame(): void {
    if (this.#frameRead) return;
    this.#frameRead = true;
    const tags = /<(?:html|body)/gi;
    tags.lastIndex = this.#tokenizer.offset;
    while (tags.test(this.markup)) while (this.#tokenizer.offset < tags.lastIndex) this.#advance();
  }

  #content(type: Slot["type"], start: number, end: number): string {
    const written = this.markup.slice(start, end);
    return type === "text" && written.includes("&") ? (this.xml ? decodeXML : decodeHTML)(written) : written;
  }

  #attributes(start: number, into: Attributes): Attributes {
    scanAttributes(this.markup, start, this.xml, into);
    return into;
  }

  #own({ start, end }: Slot): Attributes {
    const attributes = end - start > 1 ? this.#attributes(start, {}) : {};
    return this.#outline.strip ? withoutNamespaces(attributes) : attributes;
  }

  #make(slot: Slot): AnyNode {
    const { type, tag, start, end } = slot;
    if (tag) slot.node = new Element(tag.localName, this.#late.get(slot) ?? this.#own(slot));
    else if (type === "document") slot.node = new Document([]);
    else slot.node = new (type === "comment" ? Comment : Text)(this.#content(type, start, end));
    slot.node.startIndex = slot.index;
    return slot.node;
  }
}
