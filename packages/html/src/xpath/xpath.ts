import { type Match, type Tree, treeOf } from "../parse/tree.ts";
import { explained, type Query, type XPathOptions } from "../select/query.ts";
import { compileIn } from "./compile.ts";
import { fromMatch, toMatch, type XPathNode } from "./nodes.ts";
import { parseXPath } from "./parse.ts";
import type { Value } from "./values.ts";

const REMEMBERED_EXPRESSIONS = 500;
const REMEMBERED_IN_A_DOCUMENT = 50;

function remember<T>(known: Map<string, T>, most: number, key: string, make: () => T): T {
  const value = known.get(key) ?? make();
  if (known.size > most) known.clear();
  known.set(key, value);
  return value;
}

/** Booleans and numbers are spelled as Scrapy spells them: `1`, `0`, `3.0`. */
function spell(value: string | number | boolean): string {
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return value ? "1" : "0";
  return Number.isInteger(value) ? value.toFixed(1) : String(value).replace("NaN", "nan").replace("Infinity", "inf");
}

function matchesOf(tree: Tree, { type, run }: Value, context: XPathNode, enough: number): Match[] {
  if (type !== "nodes") return [spell(run(context, 1, 1))];
  // A search that stopped early may have missed nodes after the first `enough`.
  return run(context, 1, 1, enough)
    .slice(0, enough)
    .map((node) => toMatch(tree, node));
}

/** JSON alone would give NaN and Infinity the same key. */
const keyOf = ({ namespaces = {}, variables = {} }: XPathOptions) =>
  JSON.stringify([namespaces, Object.entries(variables).map(([name, value]) => `${name} ${typeof value} ${value}`)]);

function compile(expression: string): Query {
  const explain = <T>(action: () => T): T => explained("XPath", expression, action);
  const parsed = explain(() => parseXPath(expression));
  return (tree, contexts, options, enough = Infinity) =>
    explain(() => {
      // Queries in a loop share what their searches have learnt about the document.
      const compiled = tree.derived(compileIn, () => new Map<string, Value>());
      const key = keyOf(options) + expression;
      const value = remember(compiled, REMEMBERED_IN_A_DOCUMENT, key, () => compileIn({ ...options, tree }, parsed));
      const found: Match[] = [];
      for (const context of contexts) {
        if (found.length >= enough) break;
        const node = fromMatch(tree, context);
        if (node) for (const match of matchesOf(tree, value, node, enough)) found.push(match);
      }
      return found;
    });
}

const queries = new Map<string, Query>();

/** Compiles an XPath 1.0 expression. Syntax errors throw here. Others throw on the first query, even one with no context nodes. */
export function compileXPath(expression: string): Query {
  return remember(queries, REMEMBERED_EXPRESSIONS, expression, () => compile(expression));
}

/** Whether a valid expression gives a number, as `count(//a)` does. */
export const givesNumber = (expression: string): boolean =>
  compileIn({ tree: treeOf({ body: "" }) }, parseXPath(expression)).type === "number";
