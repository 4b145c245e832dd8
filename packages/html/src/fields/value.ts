import type { Element } from "domhandler";
import { detach } from "../parse/source.ts";
import { isElement, isNode, type Match, type Tree, textOf } from "../parse/tree.ts";
import { innerTextOf } from "../select/inner-text.ts";

/** A match in a tree. */
type Found = { tree: Tree; match: Match };

/** Structured data, or what a conversion gave. It is any JSON value, which includes text and numbers. */
interface Data {
  data: unknown;
  /** The value that it was made from. */
  from?: Value;
  /** Whether it was read out of JSON in `from`. */
  isJson?: boolean;
  /** Whether it is just the text of `from`. */
  isText?: boolean;
}

/** A value on its way through a field's conversions. */
export type Value = Found | Data;

/** Whether a value was written for programs, and not for readers: structured data, or an attribute that nobody sees. */
export function isForMachines(value: Value): boolean {
  if ("data" in value) return !value.from || value.isJson === true || isForMachines(value.from);
  const { match } = value;
  if (typeof match !== "object" || !("owner" in match)) return false;
  const { name, owner } = match;
  // Readers see what a text box holds.
  if (name === "value" && owner.name === "input")
    return /^(?:number|range|hidden|radio|checkbox)$/i.test(owner.attribs.type ?? "");
  return !/^(?:data-)?(?:title|alt|label|placeholder|aria-label|aria-valuetext)$/.test(name);
}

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

/** The first of these attributes that a value's element has, and that is not blank. */
export function attributeIn(value: Value, ...names: string[]): Value | undefined {
  if ("data" in value || !isElement(value.match)) return undefined;
  const { tree, match: owner } = value;
  const name = names.find((name) => owner.attribs[name]?.trim());
  return name === undefined ? undefined : { tree, match: { owner, name, value: owner.attribs[name] as string } };
}

/** The text of a value that is one. An element gives one of these attributes, if it has it. */
export function textIn(value: Value, ...attributes: string[]): string {
  const data = plain(attributeIn(value, ...attributes) ?? value);
  return typeof data === "object" ? "" : String(data);
}
