import { holdsText, type Slot } from "../parse/outline.ts";
import { Node, type Origin } from "./node.ts";
import { UNREADABLE } from "./tags.ts";

/** An ideograph, a kana or a Hangul syllable says about as much as this many letters. */
const IDEOGRAPH_LENGTH = 3;
/** How many ancestors of a selected code block are copied, so that its language can be read from their classes. */
const WRAPPERS = 8;
const DEEPEST_FRAME = 4;

const isList = (name: string): boolean => name === "ul" || name === "ol";

function lengthOf(text: string): number {
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 32 && code !== 0xa0) length += code >= 0x3040 && code <= 0xd7af ? IDEOGRAPH_LENGTH : 1;
  }
  return length;
}

/** Avoids `push` for the first child. Most elements have only one, and V8 would reserve room for seventeen. */
function append(parent: Node, child: Node | string): void {
  if (parent.children.length === 0) parent.children = [child];
  else parent.children.push(child);
}

/** A list that stands directly in a list belongs to the item before it. */
function adopterOf(name: string, parent: Node): Node {
  if (!isList(name) || !isList(parent.name)) return parent;
  const item = parent.children.slice(-2).findLast((child) => typeof child === "object");
  return item?.name === "li" ? item : parent;
}

function emptyCopyOf(origin: Origin, slot: Slot | undefined, levels: number): Node | undefined {
  return slot && levels > 0 ? new Node(origin, slot, emptyCopyOf(origin, slot.parent, levels - 1)) : undefined;
}

/** A copy of an `<iframe>` that holds the page in its `srcdoc`, if it has one. */
function frameCopyOf(origin: Origin, slot: Slot, parent: Node | undefined): Node | undefined {
  const frame = new Node(origin, slot, parent);
  const { srcdoc } = frame.attributes;
  if (!srcdoc || origin.depth >= DEEPEST_FRAME) return undefined;
  const inner = origin.frameOf(srcdoc);
  const page = Object.assign(copyOf(inner, inner.tree.at(0) as Slot, new Set()), { parent: frame });
  return Object.assign(frame, { name: "div", isBlock: true, children: [page] });
}

/** Copies an element or a document, without the `excluded` slots and those that hold nothing to read. */
export function copyOf(origin: Origin, top: Slot, excluded: ReadonlySet<Slot>): Node {
  const { tree } = origin;
  if (top.tag?.name === "iframe") return frameCopyOf(origin, top, undefined) ?? new Node(origin, top, undefined);
  const isCode = top.tag?.name === "pre" || (top.tag?.name === "code" && top.parent?.tag?.name === "pre");
  // A code block's language is often named by an element around it.
  const root = new Node(origin, top, isCode ? emptyCopyOf(origin, top.parent, WRAPPERS) : undefined);
  if (isCode) root.name = "pre";
  const open = [root];
  const excludes = excluded.size > 0;
  for (let index = top.index + 1, last = tree.lastIn(top); index <= last; index++) {
    const slot = tree.at(index) as Slot;
    const level = slot.depth - top.depth;
    const parent = open[level - 1] as Node;
    if (excludes && excluded.has(slot)) index = slot.last;
    else if (slot.tag && UNREADABLE.has(slot.tag.name)) {
      const frame = slot.tag.name === "iframe" && frameCopyOf(origin, slot, parent);
      if (frame) append(parent, frame);
      index = slot.last;
    } else if (slot.tag) {
      const node = new Node(origin, slot, adopterOf(slot.tag.name, parent));
      append(node.parent as Node, node);
      if (open[level]?.parent === node.parent) node.previous = open[level];
      open[level] = node;
    } else if (holdsText(slot)) {
      const text = tree.data(slot);
      append(parent, text);
      parent.ownLength += lengthOf(text);
    } else if (slot.end - slot.start <= 2) {
      // React marks what it will replace with short comments, such as `$?` and `/$`.
      const mark = Object.assign(new Node(origin, slot, parent), { name: tree.data(slot), dropped: true });
      if (mark.name.includes("$")) append(parent, mark);
    }
  }
  return root;
}
