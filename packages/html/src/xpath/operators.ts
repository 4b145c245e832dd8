import type { Tree } from "../parse/tree.ts";
import { inDocumentOrder, textIn, type XPathNode } from "./nodes.ts";
import type { Arithmetic, Comparison, Operator } from "./syntax.ts";
import {
  asBoolean,
  asNodes,
  asNumber,
  asString,
  type Evaluate,
  parseNumber,
  type Select,
  type Value,
} from "./values.ts";

const ARITHMETIC: Record<Arithmetic, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  div: (a, b) => a / b,
  mod: (a, b) => a % b,
};

type Scalar = string | number;

const COMPARISONS: Record<Comparison, (a: Scalar, b: Scalar) => boolean> = {
  "=": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const isComparison = (operator: Operator): operator is Comparison => operator in COMPARISONS;

/** The values that one side of a comparison offers: one for each node, or else its only one. */
function offered(value: Value, numeric: boolean, tree: Tree): Evaluate<ReadonlySet<Scalar> | Scalar> {
  if (value.type !== "nodes") return numeric ? asNumber(value, tree) : asString(value, tree);
  const read = (node: XPathNode) => (numeric ? parseNumber(textIn(tree, node)) : textIn(tree, node));
  // An absolute path gives the same list each time, which makes a join such as `//a[@href = //b/@id]` linear.
  let listed: readonly XPathNode[] | undefined;
  let values = new Set<Scalar>();
  return (node, position, size) => {
    const nodes = value.run(node, position, size, Infinity);
    if (nodes.length === 1) return read(nodes[0] as XPathNode);
    if (nodes !== listed) values = new Set(nodes.map(read));
    listed = nodes;
    return values;
  };
}

/** True if it holds for any value on the left with any on the right (XPath 1.0, section 3.4). */
function compare(operator: Comparison, sides: [Value, Value], tree: Tree): Evaluate<boolean> {
  const has = (type: Value["type"]) => sides.some((side) => side.type === type);
  const equality = operator === "=" || operator === "!=";
  const numeric = !equality || has("number") || has("boolean");
  const side = (value: Value) => {
    const byTruth = has("boolean") && (equality || value.type === "nodes");
    return offered(byTruth ? { type: "boolean", run: asBoolean(value) } : value, numeric, tree);
  };
  const [left, right] = [side(sides[0]), side(sides[1])];
  const holds = COMPARISONS[operator];
  const anyPair = (a: ReadonlySet<Scalar> | Scalar, b: ReadonlySet<Scalar> | Scalar): boolean => {
    if (typeof a !== "object" && typeof b !== "object") return holds(a, b);
    if (operator === "=" && !numeric) {
      if (typeof a !== "object") return (b as ReadonlySet<Scalar>).has(a);
      if (typeof b !== "object") return a.has(b);
    }
    if (typeof a === "object") {
      for (const one of a) if (anyPair(one, b)) return true;
    } else for (const one of b as ReadonlySet<Scalar>) if (holds(a, one)) return true;
    return false;
  };
  return (node, position, size) => anyPair(left(node, position, size), right(node, position, size));
}

function union(left: Select, right: Select): Select {
  return (node, position, size, enough) =>
    inDocumentOrder(left(node, position, size, enough).concat(right(node, position, size, enough)));
}

/** Joins two compiled expressions with an operator. */
export function operate(operator: Operator, a: Value, b: Value, tree: Tree): Value {
  if (operator === "|") return { type: "nodes", run: union(asNodes(a, "|"), asNodes(b, "|")) };
  if (isComparison(operator)) return { type: "boolean", run: compare(operator, [a, b], tree) };
  if (operator === "and" || operator === "or") {
    const [left, right] = [asBoolean(a), asBoolean(b)];
    const decisive = operator === "or";
    return {
      type: "boolean",
      run: (node, position, size) => (left(node, position, size) === decisive ? decisive : right(node, position, size)),
    };
  }
  const [left, right, apply] = [asNumber(a, tree), asNumber(b, tree), ARITHMETIC[operator]];
  return {
    type: "number",
    run: (node, position, size) => apply(left(node, position, size), right(node, position, size)),
  };
}
