import { type AnyNode, type Element, isTag } from "domhandler";
import { browserTree } from "./browser-tree.ts";
import { Tree } from "./lazy-tree.ts";
import { holdsText, type Slot } from "./outline.ts";
import { decode, decoded, isXml, nameOf, type Parser, type Source } from "./source.ts";

export { declaresNamespace, type Tree, withoutPrefix } from "./lazy-tree.ts";

/** How a document is read and queried. */
export interface SelectOptions {
  /** Prefixes for XML queries, with their URIs. Default: only those that the document declares. */
  namespaces?: Record<string, string>;
  /** Strips an XML document of its namespaces, so that plain names match. Default: false. */
  ignoreNamespaces?: boolean;
  /** How deep elements may nest. Default: 100,000, or 5,000 with the `"browser"` parser. */
  maxNesting?: number;
  /** How HTML is nested. Default: the source's `parser`, or else `"source"`. */
  parser?: Parser;
}

export interface Attribute {
  owner: Element;
  name: string;
  value: string;
}

/** What a query finds: a node, an attribute, or the value of an XPath expression. */
export type Match = AnyNode | Attribute | string;

export type Test = (element: Element) => boolean;

export const isNode = (match: Match): match is AnyNode => typeof match === "object" && "type" in match;
export const isElement = (match: Match): match is Element => isNode(match) && isTag(match);
export const startOf = (node: AnyNode): number => node.startIndex ?? 0;

/** An attribute's value; `constructor` and its like are not inherited. */
export function attributeOf(element: Element, name: string): string | undefined {
  return Object.hasOwn(element.attribs, name) ? element.attribs[name] : undefined;
}

/** All the text in a match. */
export function textOf(tree: Tree, match: Match): string {
  if (typeof match === "string") return match;
  if (!isNode(match)) return match.value;
  if ("data" in match) return match.data;
  let text = "";
  for (let index = startOf(match), last = tree.lastIn(tree.slotOf(match)); index <= last; index++) {
    const slot = tree.at(index) as Slot;
    if (holdsText(slot)) text += tree.data(slot);
  }
  return text;
}

/** What is parsed: a document without the white space around it, carriage returns or NULs. */
export function markupOf(source: Source): string {
  const text = decode(source).trim();
  // Bytes are searched many times faster than text that is not Latin-1, where every other byte is a zero.
  const { body } = source;
  const mayHave = (character: string) => (Buffer.isBuffer(body) ? body : text).includes(character);
  const lines = mayHave("\r") ? text.replace(/\r\n?/g, "\n") : text;
  return mayHave("\0") ? lines.replaceAll("\0", "") : lines;
}

/** A source's tree, with no limit on nesting. It is cached, so all callers share one parse. */
export function unlimitedTreeOf(source: Source, ignoreNamespaces = false): Tree {
  const xml = isXml(source);
  const { trees } = decoded(source);
  const key = xml ? `xml ${ignoreNamespaces}` : "html";
  const tree = (trees.get(key) as Tree | undefined) ?? new Tree(markupOf(source), xml, xml && ignoreNamespaces);
  trees.set(key, tree);
  return tree;
}

/** Whether the markup may have more start tags than a limit. It stops once the rest is too short to hold enough. */
function mayHaveMoreTags({ markup }: Tree, limit: number): boolean {
  let [count, at] = [0, -1];
  while (count <= limit) {
    if (markup.length - at <= (limit - count) * "<a>".length) return false;
    at = markup.indexOf("<", at + 1);
    if (at < 0) return false;
    count++;
  }
  return true;
}

function refuseDepth(source: Source, maxNesting: number): never {
  const limit = maxNesting.toLocaleString("en");
  throw new RangeError(`Elements nest more than ${limit} deep in ${nameOf(source)}; raise maxNesting to read it`);
}

function browserTreeOf(source: Source, maxNesting = 5000): Tree {
  const { trees } = decoded(source);
  const key = `browser ${maxNesting}`;
  if (!trees.has(key))
    trees.set(
      key,
      browserTree(markupOf(source), maxNesting, () => refuseDepth(source, maxNesting)),
    );
  return trees.get(key) as Tree;
}

/** A source's tree. A page with enough tags to nest too deep is parsed whole, so that it fails whatever the query. */
export function treeOf(source: Source, options: SelectOptions = {}): Tree {
  const { ignoreNamespaces = false, maxNesting = 100_000, parser = source.parser } = options;
  if (parser === "browser" && !isXml(source)) return browserTreeOf(source, options.maxNesting);
  if (options.parser !== undefined && parser !== "browser" && parser !== "source") {
    throw new RangeError(`The parser is "source" or "browser", not "${parser}"`);
  }
  const tree = unlimitedTreeOf(source, ignoreNamespaces);
  // <html> and <body> are there whether or not the page wrote them, so they do not count.
  const tooDeep = () => mayHaveMoreTags(tree, maxNesting) && tree.depth - (tree.xml ? 1 : 3) > maxNesting;
  return tree.derived(maxNesting, tooDeep) ? refuseDepth(source, maxNesting) : tree;
}
