import type { Slot } from "../parse/outline.ts";
import { attributeOf, declaresNamespace, type Tree } from "../parse/tree.ts";
import { nameOf, type Property, slotAt, type XPathNode } from "./nodes.ts";

const XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace";

/** The prefixes that a slot declares, with their URIs. The default namespace has the empty prefix. */
function declarationsOn(tree: Tree, slot: Slot): [string, string][] {
  const attributes = slot.tag ? Object.entries(tree.element(slot).attribs) : [];
  return attributes
    .filter(([name]) => declaresNamespace(name))
    .map(([name, uri]) => [name.slice("xmlns:".length), uri]);
}

/** An attribute of a slot, or else of its nearest ancestor that has it. Answers are kept, so depth costs nothing. */
export function inherited(tree: Tree, slot: Slot, name: string): string | undefined {
  const known = tree.derived(`inherited ${name}`, () => new Map<Slot, string | undefined>());
  const passed: Slot[] = [];
  let value: string | undefined;
  for (let at: Slot | undefined = slot; at && value === undefined; at = at.parent) {
    if (known.has(at)) {
      value = known.get(at);
      break;
    }
    passed.push(at);
    if (at.tag) value = attributeOf(tree.element(at), name);
  }
  for (const at of passed) known.set(at, value);
  return value;
}

/** The namespace URI of an XML element or attribute; empty for any other node, and in HTML. */
export function namespaceOf(tree: Tree, node: XPathNode): string {
  if (!tree.xml || (node.type !== "element" && node.type !== "attribute")) return "";
  const name = nameOf(node);
  const prefix = name.slice(0, Math.max(name.indexOf(":"), 0));
  if (prefix) return inherited(tree, slotAt(node), `xmlns:${prefix}`) ?? (prefix === "xml" ? XML_NAMESPACE : "");
  return node.type === "element" ? (inherited(tree, node, "xmlns") ?? "") : "";
}

/** The first URI that an XML document gives to a prefix. */
export function declaredUri(tree: Tree, prefix: string): string | undefined {
  if (!tree.xml) return undefined;
  if (prefix === "xml") return XML_NAMESPACE;
  return tree.derived(`declared ${prefix}`, () => {
    for (let slot = tree.at(0); slot; slot = tree.at(slot.index + 1)) {
      const uri = slot.tag && attributeOf(tree.element(slot), `xmlns:${prefix}`);
      if (uri !== undefined) return uri;
    }
    return undefined;
  });
}

/** What the namespace axis holds: a node for each prefix that is in scope. */
export function namespacesOf(tree: Tree, parent: XPathNode): Property[] {
  if (parent.type !== "element") return [];
  const inScope = new Map([["xml", XML_NAMESPACE]]);
  for (let slot: Slot | undefined = parent; slot; slot = slot.parent) {
    for (const [prefix, uri] of declarationsOn(tree, slot)) if (!inScope.has(prefix)) inScope.set(prefix, uri);
  }
  const gap = 1 / (2 * (inScope.size + 1));
  return [...inScope].map(([name, value], at) => {
    return { type: "namespace", parent, index: parent.index + (at + 1) * gap, name, value };
  });
}
