import type { Slot } from "../parse/outline.ts";
import { attributeOf, type Tree, withoutPrefix } from "../parse/tree.ts";
import { inherited, namespaceOf } from "./namespaces.ts";
import { inDocumentOrder, type NodeList, nameOf, slotAt, textIn, type XPathNode } from "./nodes.ts";
import { asBoolean, asList, asNodes, asNumber, asString, type Evaluate, parseNumber, type Value } from "./values.ts";

/** What each kind of parameter receives. `node` is a node-set's first node, and `strings` the text of each node. */
interface Arguments {
  string: string;
  number: number;
  boolean: boolean;
  nodes: readonly XPathNode[];
  list: NodeList;
  node: XPathNode | undefined;
  strings: string[];
}
type Kind = keyof Arguments;

interface Context {
  tree: Tree;
  node: XPathNode;
  position: number;
  size: number;
}

interface Definition {
  type: Value["type"];
  parameters: readonly Kind[];
  /** How many arguments it takes. Any beyond its `parameters` are strings. */
  arity: readonly [least: number, most: number];
  body(context: Context, ...values: unknown[]): unknown;
}

function define<Type extends Value["type"], const Kinds extends readonly Kind[]>(
  type: Type,
  parameters: Kinds,
  body: (
    context: Context,
    ...values: [...{ [At in keyof Kinds]: Arguments[Kinds[At]] }, ...string[]]
  ) => Arguments[Type],
  arity: Definition["arity"] = [parameters.length, parameters.length],
): Definition {
  return { type, parameters, arity, body };
}

/** Without its one argument, the function takes the context node. */
const OR_CONTEXT = [0, 1] as const;

const words = (text: string) => text.match(/[^\t\n\r ]+/g) ?? [];

function elementsById(tree: Tree): Map<string, Slot> {
  const elements = new Map<string, Slot>();
  for (let slot = tree.at(0); slot; slot = tree.at(slot.index + 1)) {
    const id = slot.tag && attributeOf(tree.element(slot), "id");
    if (id && !elements.has(id)) elements.set(id, slot);
  }
  return elements;
}

function id({ tree }: Context, texts: string[]): XPathNode[] {
  const elements = tree.derived(elementsById, () => elementsById(tree));
  return inDocumentOrder(texts.flatMap(words).flatMap((word) => elements.get(word) ?? []));
}

function fullName({ tree }: Context, node: XPathNode | undefined): string {
  const name = node ? nameOf(node) : "";
  return tree.casedNames?.get(name) ?? name;
}

function localName(context: Context, node: XPathNode | undefined): string {
  const name = fullName(context, node);
  return context.tree.xml ? withoutPrefix(name) : name;
}

function substring(_: Context, text: string, from: number, length?: number): string {
  const start = Math.round(from);
  const end = length === undefined ? Infinity : start + Math.round(length);
  return start < end ? text.substring(start - 1, end - 1) : "";
}

function translate(_: Context, text: string, from: string, to: string): string {
  let translated = "";
  for (let at = 0; at < text.length; at++) {
    const place = from.indexOf(text.charAt(at));
    translated += place < 0 ? text.charAt(at) : to.charAt(place);
  }
  return translated;
}

function lang({ tree, node }: Context, wanted: string): boolean {
  const language = tree.xml ? inherited(tree, slotAt(node), "xml:lang") : undefined;
  return language !== undefined && `${language.toLowerCase()}-`.startsWith(`${wanted.toLowerCase()}-`);
}

/** Scrapy's `has-class("a", "b")`. */
function hasClass({ tree, node }: Context, ...names: string[]): boolean {
  const classes = node.type === "element" ? attributeOf(tree.element(node), "class")?.split(/[\t\n\f\r ]+/) : undefined;
  return names.every((name) => classes?.includes(name));
}

const FUNCTIONS: Record<string, Definition> = {
  last: define("number", [], ({ size }) => size),
  position: define("number", [], ({ position }) => position),
  count: define("number", ["list"], (_, nodes) => nodes.length),
  id: define("nodes", ["strings"], id),
  "local-name": define("string", ["node"], localName, OR_CONTEXT),
  "namespace-uri": define("string", ["node"], ({ tree }, node) => (node ? namespaceOf(tree, node) : ""), OR_CONTEXT),
  name: define("string", ["node"], fullName, OR_CONTEXT),

  string: define("string", ["string"], (_, text) => text, OR_CONTEXT),
  concat: define("string", [], (_, ...texts) => texts.join(""), [2, Infinity]),
  "starts-with": define("boolean", ["string", "string"], (_, text, start) => text.startsWith(start)),
  contains: define("boolean", ["string", "string"], (_, text, part) => text.includes(part)),
  "substring-before": define("string", ["string", "string"], (_, text, mark) => text.substring(0, text.indexOf(mark))),
  "substring-after": define("string", ["string", "string"], (_, text, mark) =>
    text.includes(mark) ? text.slice(text.indexOf(mark) + mark.length) : "",
  ),
  substring: define("string", ["string", "number", "number"], substring, [2, 3]),
  "string-length": define("number", ["string"], (_, text) => text.length, OR_CONTEXT),
  "normalize-space": define("string", ["string"], (_, text) => words(text).join(" "), OR_CONTEXT),
  translate: define("string", ["string", "string", "string"], translate),

  boolean: define("boolean", ["boolean"], (_, value) => value),
  not: define("boolean", ["boolean"], (_, value) => !value),
  true: define("boolean", [], () => true),
  false: define("boolean", [], () => false),
  lang: define("boolean", ["string"], lang),

  number: define("number", ["number"], (_, number) => number, OR_CONTEXT),
  sum: define("number", ["nodes"], ({ tree }, nodes) =>
    nodes.reduce((sum, n) => sum + parseNumber(textIn(tree, n)), 0),
  ),
  floor: define("number", ["number"], (_, number) => Math.floor(number)),
  ceiling: define("number", ["number"], (_, number) => Math.ceil(number)),
  round: define("number", ["number"], (_, number) => Math.round(number)),

  "has-class": define("boolean", [], hasClass, [0, Infinity]),
  // From EXSLT.
  "re:test": define(
    "boolean",
    [],
    (_, text = "", pattern = "", flags) => new RegExp(pattern, flags).test(text),
    [1, 3],
  ),
};

function convert(value: Value, kind: Kind, tree: Tree, name: string): Evaluate<Arguments[Kind]> {
  if (kind === "string") return asString(value, tree);
  if (kind === "number") return asNumber(value, tree);
  if (kind === "boolean") return asBoolean(value);
  if (kind === "strings" && value.type !== "nodes") {
    const text = asString(value, tree);
    return (...context) => [text(...context)];
  }
  if (kind === "list") return asList(value, `${name}()`);
  const select = asNodes(value, `${name}()`);
  if (kind === "node") return (...context) => select(...context, 1)[0];
  if (kind === "nodes") return (...context) => select(...context, Infinity);
  return (...context) => select(...context, Infinity).map((node) => textIn(tree, node));
}

/** Compiles a call of one of XPath's functions. A wrong name, count or type of argument throws here. */
export function call(name: string, given: Value[], tree: Tree): Value {
  const definition = Object.hasOwn(FUNCTIONS, name) && FUNCTIONS[name];
  if (!definition) throw new Error(`XPath 1.0 has no function ${name}()`);
  const { type, parameters, arity, body } = definition;
  const [least, most] = arity;
  if (given.length < least || given.length > most) {
    const count = least === most ? least : most === Infinity ? `${least} or more` : `${least} to ${most}`;
    throw new Error(`${name}() takes ${count} argument${count === 1 ? "" : "s"}, not ${given.length}`);
  }
  const values: Value[] =
    arity === OR_CONTEXT && given.length === 0 ? [{ type: "nodes", run: (node) => [node] }] : given;
  const operands = values.map((value, at) => convert(value, parameters[at] ?? "string", tree, name));
  const run: Evaluate<unknown> = (node, position, size) =>
    body({ tree, node, position, size }, ...operands.map((operand) => operand(node, position, size)));
  return { type, run } as Value;
}
