import type { Tree } from "../parse/tree.ts";
import type { XPathOptions } from "../select/query.ts";
import { type NodeList, textIn, type XPathNode } from "./nodes.ts";

/** What an expression is compiled for. With the variables known, so is the type of every part. */
export interface Scope extends XPathOptions {
  tree: Tree;
}

/** Evaluates an expression for a node, which has a position among `size` nodes. */
export type Evaluate<T> = (node: XPathNode, position: number, size: number) => T;

/** Gives nodes in document order. It may stop once it has the first `enough`. The caller must not change the list. */
export type Select = (node: XPathNode, position: number, size: number, enough: number) => readonly XPathNode[];

/** A value for `enough` that asks only whether there is a match. Any one node will do, not just the first. */
export const ANY = 0;

/** A compiled expression, of one of XPath's four types. `list` gives all the nodes, perhaps without finding each. */
export type Value =
  | { type: "nodes"; run: Select; list?: Evaluate<NodeList> }
  | { type: "string"; run: Evaluate<string> }
  | { type: "number"; run: Evaluate<number> }
  | { type: "boolean"; run: Evaluate<boolean> };

/** XPath's numbers have no exponent, no plus sign and no other base. */
export function parseNumber(text: string): number {
  return /^[\t\n\r ]*-?(\d+(\.\d*)?|\.\d+)[\t\n\r ]*$/.test(text) ? Number(text) : Number.NaN;
}

function formatNumber(number: number): string {
  const [, sign, first, rest = "", power] = /^(-?)(\d)\.?(\d+)?e(.+)$/.exec(String(number)) ?? [];
  if (power === undefined) return String(number);
  const exponent = Number(power);
  if (exponent < 0) return `${sign}0.${"0".repeat(-exponent - 1)}${first}${rest}`;
  return `${sign}${first}${rest.padEnd(exponent, "0")}`;
}

export function asNodes(value: Value, user: string): Select {
  if (value.type !== "nodes") throw new Error(`${user} needs nodes, but is given a ${value.type}`);
  return value.run;
}

/** All of a value's nodes, in document order, for a user that counts them or picks a few. */
export function asList(value: Value, user: string): Evaluate<NodeList> {
  const select = asNodes(value, user);
  return (value.type === "nodes" && value.list) || ((node, position, size) => select(node, position, size, Infinity));
}

export function asString({ type, run }: Value, tree: Tree): Evaluate<string> {
  if (type === "string") return run;
  if (type === "number") return (node, position, size) => formatNumber(run(node, position, size));
  if (type === "boolean") return (node, position, size) => String(run(node, position, size));
  return (node, position, size) => {
    const first = run(node, position, size, 1)[0];
    return first ? textIn(tree, first) : "";
  };
}

export function asNumber(value: Value, tree: Tree): Evaluate<number> {
  const { type, run } = value;
  if (type === "number") return run;
  if (type === "boolean") return (node, position, size) => Number(run(node, position, size));
  const text = asString(value, tree);
  return (node, position, size) => parseNumber(text(node, position, size));
}

export function asBoolean({ type, run }: Value): Evaluate<boolean> {
  if (type === "boolean") return run;
  if (type === "nodes") return (node, position, size) => run(node, position, size, ANY).length > 0;
  return (node, position, size) => Boolean(run(node, position, size));
}
