import { type AnyNode, type Element, isComment, isTag, isText } from "domhandler";
import { type Attribute, declaresNamespace, startOf, type Tree, textOf, withoutPrefix } from "../parse/tree.ts";

const XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace";

/** Namespace declarations, with those of the nearest ancestor that has any. */
interface Scope {
  declared: Map<string, string>;
  outer?: Scope;
}

function uriOf(prefix: string, scope: Scope | undefined): string | null {
  let at = scope;
  while (at && !at.declared.has(prefix)) at = at.outer;
  const uri = at?.declared.get(prefix) ?? "";
  scope?.declared.set(prefix, uri);
  return uri || null;
}

/** As much of a W3C DOM node as the xpath package reads. Unlike xmldom's, it takes any name that HTML allows. */
export class MirrorNode {
  nodeName = "";
  localName: string | null = null;
  prefix: string | null = null;
  namespaceURI: string | null = null;
  nodeValue: string | null = null;
  parentNode: MirrorNode | null = null;
  ownerElement: MirrorNode | null = null;
  ownerDocument: MirrorNode | null = null;
  firstChild: MirrorNode | null = null;
  lastChild: MirrorNode | null = null;
  previousSibling: MirrorNode | null = null;
  nextSibling: MirrorNode | null = null;
  attributes: (MirrorNode[] & { item(index: number): MirrorNode | undefined }) | null = null;
  scope: Scope | undefined;

  constructor(
    readonly nodeType: number,
    readonly original: AnyNode | Attribute,
    /** Its place in document order. An attribute's lies between its element's and the next node's. */
    readonly order: number,
    readonly tree: Tree,
  ) {}

  get textContent(): string {
    return textOf(this.tree, this.original);
  }

  get name(): string {
    return this.nodeName;
  }

  get value(): string | null {
    return this.nodeValue;
  }

  getAttributeNodeNS(uri: string | null, name: string): MirrorNode | null {
    return this.attributes?.find((node) => node.namespaceURI === uri && node.localName === name) ?? null;
  }

  getElementById(id: string): MirrorNode | undefined {
    return mirrorOf(this.tree).nodes[this.tree.nodes.findIndex((node) => isTag(node) && node.attribs.id === id)];
  }

  setName(name: string, scope: Scope | undefined): void {
    this.nodeName = name;
    this.localName = name;
    if (!this.tree.xml) return;
    this.localName = withoutPrefix(name);
    this.prefix = name.includes(":") ? name.slice(0, name.indexOf(":")) : null;
    if (this.prefix || this.nodeType === 1) this.namespaceURI = uriOf(this.prefix ?? "", scope);
  }
}

/** A tree as XPath sees it. */
export interface Mirror {
  /** In the order of the tree's nodes. */
  nodes: MirrorNode[];
  /** The first URI that the document gives to each prefix. */
  prefixes: Map<string, string>;
}

function item(this: MirrorNode[], index: number): MirrorNode | undefined {
  return this[index];
}

function describe(node: MirrorNode, owner: Element, { prefixes }: Mirror): void {
  const entries = Object.entries(owner.attribs);
  const isDeclaration = ([name]: [string, string]) => node.tree.xml && declaresNamespace(name);
  const declared = entries.filter(isDeclaration).map(([name, uri]) => [name.slice("xmlns:".length), uri] as const);
  for (const [prefix, uri] of declared) if (!prefixes.has(prefix)) prefixes.set(prefix, uri);
  const outer = node.parentNode?.scope;
  node.scope = declared.length > 0 ? { declared: new Map(declared), outer } : outer;
  node.setName(owner.name, node.scope);
  const attributes = entries.map(([name, value], index) => {
    const order = node.order + (index + 1) / (entries.length + 1);
    const attribute = new MirrorNode(2, { owner, name, value }, order, node.tree);
    attribute.setName(name, node.scope);
    return Object.assign(attribute, { nodeValue: value, ownerElement: node, ownerDocument: node.ownerDocument });
  });
  node.attributes = Object.assign(attributes, { item });
}

function reflect(tree: Tree): Mirror {
  const mirror: Mirror = { nodes: [], prefixes: new Map([["xml", XML_NAMESPACE]]) };
  const { nodes } = mirror;
  for (const original of tree.nodes) {
    const type = isTag(original) ? 1 : isText(original) ? 3 : isComment(original) ? 8 : 9;
    const node = new MirrorNode(type, original, nodes.length, tree);
    const parent = original.parent && nodes[startOf(original.parent)];
    if (parent) {
      node.ownerDocument = nodes[0] ?? null;
      node.parentNode = parent;
      node.previousSibling = parent.lastChild;
      if (parent.lastChild) parent.lastChild.nextSibling = node;
      parent.firstChild ??= node;
      parent.lastChild = node;
    } else node.scope = { declared: new Map(mirror.prefixes) };
    if (isTag(original)) describe(node, original, mirror);
    else if ("data" in original) node.nodeValue = original.data;
    nodes.push(node);
  }
  return mirror;
}

/** A tree's mirror, built on first use. */
export function mirrorOf(tree: Tree): Mirror {
  return tree.derived(reflect, () => reflect(tree));
}
