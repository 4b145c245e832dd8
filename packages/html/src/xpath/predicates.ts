import type { NodeList, XPathNode } from "./nodes.ts";
import { calls, type Expression } from "./syntax.ts";
import { asBoolean, type Evaluate, type Value } from "./values.ts";

export type Compile = (expression: Expression) => Value;

/** Among `size` nodes, the first and the last position at which one may pass. */
type Bounds = (size: number) => [first: number, last: number];

export interface Predicate {
  holds: Evaluate<boolean>;
  /** Whether it asks where a node stands among the others, and not only about the node. */
  positional: boolean;
  /** Whether it asks how many nodes there are. */
  counts: boolean;
  bounds: Bounds;
  /** No node past this position passes, however many there are. */
  reach: number;
}

const ANYWHERE: Bounds = () => [1, Infinity];

/** Whether an expression is the same for each node of a list, as `2`, `$n` and `last() - 1` are. */
function isFixed(expression: Expression): boolean {
  if (expression.kind === "operation") return expression.operands.every(isFixed);
  return expression.kind === "call" ? expression.name === "last" : ["literal", "variable"].includes(expression.kind);
}

const isPosition = (expression: Expression) => expression.kind === "call" && expression.name === "position";

/** The bounds of a test such as `position() < 3`. They include the limit itself, since the test still runs. */
function boundsOfComparison(operator: string, limit: Expression, compile: Compile): Bounds {
  const value = isFixed(limit) ? compile(limit) : undefined;
  if (value?.type !== "number" || !/^[=<>]/.test(operator)) return ANYWHERE;
  return (size) => {
    // A fixed expression never looks at its node.
    const at = value.run(undefined as never, 1, size);
    return [operator.startsWith("<") ? 1 : Math.ceil(at), operator.startsWith(">") ? Infinity : Math.floor(at)];
  };
}

/** Recognises comparisons with `position()`, alone or joined by `and`. */
function boundsOfTest(test: Expression, compile: Compile): Bounds {
  if (test.kind !== "operation") return ANYWHERE;
  const { operator, operands } = test;
  const [left, right] = operands;
  if (operator === "and") {
    const [a, b] = [boundsOfTest(left, compile), boundsOfTest(right, compile)];
    return (size) => [Math.max(a(size)[0], b(size)[0]), Math.min(a(size)[1], b(size)[1])];
  }
  if (isPosition(left)) return boundsOfComparison(operator, right, compile);
  const mirrored = operator.replace(/[<>]/, (sign) => (sign === "<" ? ">" : "<"));
  return isPosition(right) ? boundsOfComparison(mirrored, left, compile) : ANYWHERE;
}

export function compilePredicate(expression: Expression, compile: Compile): Predicate {
  const value = compile(expression);
  const counts = calls(expression, "last");
  // `[2]` is short for `[position() = 2]`.
  const bounds =
    value.type === "number" ? boundsOfComparison("=", expression, compile) : boundsOfTest(expression, compile);
  return {
    holds: value.type === "number" ? (node, at, size) => value.run(node, at, size) === at : asBoolean(value),
    positional: value.type === "number" || counts || calls(expression, "position"),
    counts,
    bounds,
    reach: counts ? Infinity : bounds(Infinity)[1],
  };
}

function applyPredicate(nodes: NodeList, { holds, bounds }: Predicate): XPathNode[] {
  const kept: XPathNode[] = [];
  const [first, last] = bounds(nodes.length);
  for (let position = Math.max(first, 1); position <= Math.min(last, nodes.length); position++) {
    const node = nodes.at(position - 1) as XPathNode;
    if (holds(node, position, nodes.length)) kept.push(node);
  }
  return kept;
}

/** The nodes that pass each predicate in turn. There must be at least one. */
export const applyPredicates = (nodes: NodeList, predicates: Predicate[]): XPathNode[] =>
  predicates.reduce(applyPredicate, nodes) as XPathNode[];
