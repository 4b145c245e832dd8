import { holdsText, type Slot } from "../parse/outline.ts";
import { attributeOf, declaresNamespace, isNode, type Match, type Tree, textOf } from "../parse/tree.ts";

/** An attribute or a namespace node. XPath gives it a parent, but it is nobody's child. */
export interface Property {
  type: "attribute" | "namespace";
  parent: Slot;
  /** Its place in document order: a fraction between its element's and the next slot's. */
  index: number;
  name: string;
  value: string;
}

/** A node as XPath sees it. No two have the same `index`. */
export type XPathNode = Slot | Property;

/** Nodes that can be counted and picked by their place, without being copied into an array. */
export interface NodeList {
  readonly length: number;
  at(place: number): XPathNode | undefined;
}

export const reversed = (nodes: NodeList): NodeList => ({
  length: nodes.length,
  at: (place) => nodes.at(nodes.length - 1 - place),
});

export const isSlot = (node: XPathNode): node is Slot => node.type !== "attribute" && node.type !== "namespace";

/** The slot of a node, or of the element that a property belongs to. */
export const slotAt = (node: XPathNode): Slot => (isSlot(node) ? node : node.parent);

/** The name as written; empty for a node that has none. */
export const nameOf = (node: XPathNode): string => (isSlot(node) ? (node.tag?.localName ?? "") : node.name);

/** An element's attributes, or only the one with a name. XML's namespace declarations are not attributes. */
export function attributesOf(tree: Tree, parent: XPathNode, only?: string): Property[] {
  if (parent.type !== "element") return [];
  const element = tree.element(parent);
  const found: Property[] = [];
  if (only !== undefined && attributeOf(element, only) === undefined) return found;
  const names = Object.keys(element.attribs);
  for (let at = 0; at < names.length; at++) {
    const name = names[at] as string;
    if ((only !== undefined && name !== only) || (tree.xml && declaresNamespace(name))) continue;
    // Namespace nodes come first, and take the fractions below a half.
    const index = parent.index + (names.length + at) / (2 * names.length);
    found.push({ type: "attribute", parent, index, name, value: element.attribs[name] as string });
  }
  return found;
}

/** A node's string value. */
export function textIn(tree: Tree, node: XPathNode): string {
  if (!isSlot(node)) return node.value;
  return holdsText(node) ? tree.data(node) : textOf(tree, tree.node(node));
}

/** Sorts nodes in place, and gives each once. */
export function inDocumentOrder(nodes: XPathNode[]): XPathNode[] {
  const advances = (node: XPathNode, at: number) => at === 0 || (nodes[at - 1] as XPathNode).index < node.index;
  return nodes.every(advances) ? nodes : nodes.sort((a, b) => a.index - b.index).filter(advances);
}

export function fromMatch(tree: Tree, match: Match): XPathNode | undefined {
  if (typeof match === "string") return undefined;
  return isNode(match) ? tree.slotOf(match) : attributesOf(tree, tree.slotOf(match.owner), match.name)[0];
}

export function toMatch(tree: Tree, node: XPathNode): Match {
  if (isSlot(node)) return tree.node(node);
  const { type, parent, name, value } = node;
  return type === "namespace" ? value : { owner: tree.element(parent), name, value };
}
