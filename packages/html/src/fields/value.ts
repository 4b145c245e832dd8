import type { Element } from "domhandler";
import { detach } from "../parse/source.ts";
import { isElement, isNode, type Match, type Tree, textOf } from "../parse/tree.ts";
import { innerTextOf } from "../select/inner-text.ts";

/** A match in a tree. */
type Found = { tree: Tree; match: Match };

/**
 * A value on its way through a field: a match, or else JSON, which includes text and numbers. `from` is the value that a
 * conversion made it from.
 */
export type Value = Found | { data: unknown; from?: Value };

/** The element that a value was read from: the match itself, an attribute's owner or a text's parent. */
export function elementAround(value: Value): { tree: Tree; match: Element } | undefined {
  if ("data" in value) return value.from && elementAround(value.from);
  const { tree, match } = value;
  if (typeof match === "string") return undefined;
  if (!isNode(match)) return { tree, match: match.owner };
  if (isElement(match)) return { tree, match };
  const { parent } = tree.slotOf(match);
  return parent?.tag && { tree, match: tree.element(parent) };
}

/** A value as a field gives it: an element as the text that a reader sees. */
export function plain(value: Value): unknown {
  if ("data" in value) return value.data;
  const { tree, match } = value;
  return detach(isElement(match) ? innerTextOf(tree, match) : textOf(tree, match));
}

export const elementOf = (value: Value): Element | undefined =>
  "match" in value && isElement(value.match) ? value.match : undefined;

/** The text of a value that is one. An element gives one of these attributes, if it has it. */
export function textIn(value: Value, ...attributes: string[]): string {
  const { attribs } = elementOf(value) ?? {};
  const data = attributes.map((name) => attribs?.[name]).find((text) => text?.trim()) ?? plain(value);
  return typeof data === "object" ? "" : String(data);
}
