export const AXES = [
  "ancestor",
  "ancestor-or-self",
  "attribute",
  "child",
  "descendant",
  "descendant-or-self",
  "following",
  "following-sibling",
  "namespace",
  "parent",
  "preceding",
  "preceding-sibling",
  "self",
] as const;
export type Axis = (typeof AXES)[number];

export const NODE_TYPES = ["comment", "node", "processing-instruction", "text"] as const;
/** A node type, or a name whose local part may be `*`. */
export type NodeTest = (typeof NODE_TYPES)[number] | { prefix: string | undefined; local: string };

export interface Step {
  axis: Axis;
  test: NodeTest;
  predicates: Expression[];
}

export interface Path {
  kind: "path";
  from: "root" | "context" | Expression;
  steps: Step[];
}

export type Comparison = "=" | "!=" | "<" | "<=" | ">" | ">=";
export type Arithmetic = "+" | "-" | "*" | "div" | "mod";
export type Operator = "or" | "and" | Comparison | Arithmetic | "|";

/** A parsed XPath 1.0 expression. */
export type Expression =
  | Path
  | { kind: "literal"; value: string | number }
  | { kind: "variable"; name: string }
  | { kind: "call"; name: string; operands: Expression[] }
  | { kind: "operation"; operator: Operator; operands: [Expression, Expression] }
  | { kind: "filter"; from: Expression; predicates: Expression[] };

/** Whether an expression calls a function on its own context. Predicates inside it have another. */
export function calls(expression: Expression, name: string): boolean {
  if (expression.kind === "call" && expression.name === name) return true;
  if ("operands" in expression) return expression.operands.some((operand) => calls(operand, name));
  return "from" in expression && typeof expression.from === "object" && calls(expression.from, name);
}
