import type { Element } from "domhandler";
import { detach } from "../parse/source.ts";
import { isElement, type Match, type Tree, textOf } from "../parse/tree.ts";
import { innerTextOf } from "../select/inner-text.ts";

/** A value on its way through a field: a match in a tree, or else JSON, which includes text and numbers. */
export type Value = { tree: Tree; match: Match } | { data: unknown };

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
