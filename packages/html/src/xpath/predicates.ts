import type { XPathNode } from "./nodes.ts";
import { calls, type Expression } from "./syntax.ts";
import { asBoolean, type Evaluate, type Value } from "./values.ts";

export type Compile = (expression: Expression) => Value;

export interface Predicate {
  holds: Evaluate<boolean>;
  /** Whether it asks where a node stands among the others, and not only about the node. */
  positional: boolean;
  /** Whether it asks how many nodes there are, so that all must be found first. */
  counts: boolean;
  /** No node past this position passes. */
  reach: number;
}

/** Recognises `[2]`, `[$n]` and `[position() < 3]`. */
function reachOf(expression: Expression, compile: Compile): number {
  if (expression.kind === "literal" || expression.kind === "variable") {
    const { type, run } = compile(expression);
    return type === "number" ? (run as () => number)() : Infinity;
  }
  if (expression.kind !== "operation") return Infinity;
  const [left, right] = expression.operands;
  if (expression.operator === "and") {
    const reaches = [left, right].map((side) => (side.kind === "operation" ? reachOf(side, compile) : Infinity));
    return Math.min(...reaches);
  }
  const bounds = left.kind === "call" && left.name === "position" && ["=", "<", "<="].includes(expression.operator);
  return bounds && right.kind !== "operation" ? reachOf(right, compile) : Infinity;
}

export function compilePredicate(expression: Expression, compile: Compile): Predicate {
  const value = compile(expression);
  const counts = calls(expression, "last");
  return {
    holds: value.type === "number" ? (node, at, size) => value.run(node, at, size) === at : asBoolean(value),
    positional: value.type === "number" || counts || calls(expression, "position"),
    counts,
    reach: counts ? Infinity : reachOf(expression, compile),
  };
}

/** The nodes that pass each predicate in turn. */
export function applyPredicates(nodes: readonly XPathNode[], predicates: Predicate[]): readonly XPathNode[] {
  let kept = nodes;
  for (const { holds } of predicates) kept = kept.filter((node, at, all) => holds(node, at + 1, all.length));
  return kept;
}
