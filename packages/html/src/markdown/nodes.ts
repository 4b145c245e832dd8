import { holdsText, type Slot } from "../parse/outline.ts";
import type { Tree } from "../parse/tree.ts";

/** A copy of an element, which may be changed and moved: the page's own tree is shared with other readers. */
export interface Node {
  name: string;
  attributes: Readonly<Record<string, string | undefined>>;
  parent: Node | undefined;
  children: Child[];
  /** Whether it is left out, with all that it holds. */
  dropped: boolean;
  /** How much text it holds, as last measured. */
  length: number;
  /** How much of that text is in links. */
  linked: number;
  /** How much of that text is in sentences or code, rather than in labels and links. */
  prose: number;
  /** How much of that text is in code blocks. */
  code: number;
  /** Its place in document order, and that of its last descendant. */
  first: number;
  last: number;
}

export type Child = Node | string;

export const setOf = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

export const HEADINGS = setOf("h1 h2 h3 h4 h5 h6");

/** Elements that start on a line of their own. */
export const BLOCKS = setOf(`address article aside blockquote body caption center dd details dialog dir div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search
  section summary table tbody td tfoot th thead tr ul`);

/** Elements that hold nothing to read. `head` is not among them, since a sloppy page may leave its content there. */
const UNREADABLE = setOf(`script style title meta link base svg canvas iframe noembed noframes select datalist textarea
  audio video map rt rp`);

/** Elements that are pieces of a text, rather than boxes that a page is laid out with. */
export const FLOW = setOf("p pre h1 h2 h3 h4 h5 h6 blockquote dl dt dd ul ol li table figure");

export const isNode = (child: Child | undefined): child is Node => typeof child === "object";
export const classOf = (node: Node): string => node.attributes.class ?? "";
export const elementsIn = (node: Node): Node[] => node.children.filter(isNode).filter(({ dropped }) => !dropped);
export const isMain = (node: Node): boolean => node.name === "main" || node.attributes.role === "main";
export const isMostlyLinks = (node: Node): boolean => node.linked > node.length * 0.5;
export const holds = (outer: Node, inner: Node): boolean => outer.first <= inner.first && inner.first <= outer.last;

export function makeNode(name: string, attributes: Node["attributes"] = {}, parent?: Node): Node {
  const node = {
    name,
    attributes,
    parent,
    children: [],
    dropped: false,
    length: 0,
    linked: 0,
    prose: 0,
    code: 0,
    first: 0,
    last: 0,
  };
  parent?.children.push(node);
  return node;
}

/** Copies an element or a document, without the `excluded` slots and those that hold nothing to read. */
export function copyOf(tree: Tree, top: Slot, excluded: ReadonlySet<Slot>): Node {
  const root = top.tag ? makeNode(top.tag.name, tree.element(top).attribs) : makeNode("div");
  const open = [root];
  for (let index = top.index + 1, last = tree.lastIn(top); index <= last; index++) {
    const slot = tree.at(index) as Slot;
    const level = slot.depth - top.depth;
    const parent = open[level - 1] as Node;
    if (excluded.has(slot) || (slot.tag && UNREADABLE.has(slot.tag.name))) index = slot.last;
    else if (slot.tag) open[level] = makeNode(slot.tag.name, tree.element(slot).attribs, parent);
    else if (holdsText(slot)) parent.children.push(tree.data(slot));
  }
  return root;
}

export interface Visitor {
  /** Gives false to pass over the element's content and its `leave`. */
  enter?(node: Node): boolean;
  leave?(node: Node): void;
  text?(text: string, parent: Node): void;
}

/** Visits a node and what is not dropped from it, in document order. It does not recurse, so any depth will do. */
export function walk(root: Node, visitor: Visitor): void {
  if (visitor.enter?.(root) === false) return;
  const open = [root];
  const places = [0];
  for (let level = 0; level >= 0; ) {
    const node = open[level] as Node;
    const place = places[level] as number;
    if (place >= node.children.length) {
      visitor.leave?.(node);
      level--;
      continue;
    }
    const child = node.children[place] as Child;
    places[level] = place + 1;
    if (typeof child === "string") visitor.text?.(child, node);
    else if (!child.dropped && visitor.enter?.(child) !== false) {
      open[++level] = child;
      places[level] = 0;
    }
  }
}

/** The elements that pass a test, the root included, but not those inside one another. */
export function outermost(root: Node, test: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  walk(root, {
    enter(node) {
      if (!test(node)) return true;
      found.push(node);
      return false;
    },
  });
  return found;
}

/** The first element that passes a test, among a node and its first few descendants. Its cost has a bound. */
export function findNear(root: Node, test: (node: Node) => boolean): Node | undefined {
  const queue = [root];
  for (const node of queue) {
    if (test(node)) return node;
    for (const child of node.children.slice(0, 24)) if (isNode(child) && queue.length < 24) queue.push(child);
  }
  return undefined;
}

/** A node and its ancestors, from the inside out. */
export function lineageOf(node: Node): Node[] {
  const lineage = [node];
  for (let outer = node.parent; outer; outer = outer.parent) lineage.push(outer);
  return lineage;
}

export function textIn(root: Node): string {
  let all = "";
  walk(root, { text: (text) => (all += text) });
  return all;
}
