import { isComment, isTag, isText } from "domhandler";
import { FLAGS, RAW_TEXT, VOID } from "./nesting.ts";
import type { Slot } from "./outline.ts";
import type { Attributes } from "./tags.ts";
import { declaresNamespace, isNode, type Match, startOf, type Tree, textOf } from "./tree.ts";

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const escaped = (text: string, characters: RegExp): string => text.replace(characters, (found) => ESCAPES[found] ?? "");

/** An XML element that is taken out of its document needs the namespaces that were declared above it. */
function withInheritedNamespaces(tree: Tree, slot: Slot): Attributes {
  const inherited: Attributes = {};
  for (let at: Slot | undefined = slot; at?.tag; at = at.parent) {
    for (const [name, uri] of Object.entries(tree.element(at).attribs)) {
      if (declaresNamespace(name)) inherited[name] ??= uri;
    }
  }
  return { ...inherited, ...tree.element(slot).attribs };
}

function attributesOf(attributes: Attributes, xml: boolean): string {
  let markup = "";
  for (const [name, value] of Object.entries(attributes)) {
    markup += !xml && FLAGS.has(name) ? ` ${name}` : ` ${name}="${escaped(value, /[&<>"]/g)}"`;
  }
  return markup;
}

/** An element or a comment as markup; anything else as its plain value. */
export function serialize(tree: Tree, match: Match): string {
  if (!isNode(match) || isText(match)) return textOf(tree, match);
  const open: Slot[] = [];
  const last = tree.lastIn(tree.slotOf(match));
  let markup = "";
  for (let index = startOf(match); index <= last; index++) {
    const slot = tree.at(index) as Slot;
    const node = tree.node(slot);
    if (isTag(node)) {
      const empty = tree.xml ? slot.last === index : VOID.has(node.name);
      const attributes = tree.xml && node === match ? withInheritedNamespaces(tree, slot) : node.attribs;
      markup += `<${node.name}${attributesOf(attributes, tree.xml)}${empty && tree.xml ? "/>" : ">"}`;
      if (!empty) open.push(slot);
    } else if (isText(node)) {
      markup += !tree.xml && RAW_TEXT.has(open.at(-1)?.tag?.name ?? "") ? node.data : escaped(node.data, /[&<>]/g);
    } else if (isComment(node)) {
      markup += `<!--${node.data}-->`;
    }
    while (open.at(-1)?.last === index) markup += `</${open.pop()?.tag?.localName}>`;
  }
  return markup;
}
