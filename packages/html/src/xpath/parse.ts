import { AXES, type Axis, type Expression, NODE_TYPES, type NodeTest, type Operator, type Step } from "./syntax.ts";
import { isName, isNumber, isString, Tokens } from "./tokens.ts";

/** From the loosest to the tightest. */
const PRECEDENCE: Operator[][] = [
  ["or"],
  ["and"],
  ["=", "!="],
  ["<", "<=", ">", ">="],
  ["+", "-"],
  ["*", "div", "mod"],
];

const anyNodeOn = (axis: Axis): Step => ({ axis, test: "node", predicates: [] });
const nodeType = (token: string) => NODE_TYPES.find((type) => type === token);
const startsStep = (token: string) => isName(token) || [".", "..", "@", "*"].includes(token);

function chain(tokens: Tokens, operators: Operator[], operand: () => Expression): Expression {
  let left = operand();
  for (;;) {
    const operator = operators.find((candidate) => tokens.accept(candidate));
    if (!operator) return left;
    left = { kind: "operation", operator, operands: [left, operand()] };
  }
}

function expression(tokens: Tokens, level = 0): Expression {
  const operators = PRECEDENCE[level];
  if (operators) return chain(tokens, operators, () => expression(tokens, level + 1));
  if (!tokens.accept("-")) return chain(tokens, ["|"], () => path(tokens));
  return { kind: "operation", operator: "*", operands: [{ kind: "literal", value: -1 }, expression(tokens, level)] };
}

function enclosed(tokens: Tokens, closing: string): Expression {
  const inside = expression(tokens);
  tokens.expect(closing);
  return inside;
}

function predicates(tokens: Tokens): Expression[] {
  const found: Expression[] = [];
  while (tokens.accept("[")) found.push(enclosed(tokens, "]"));
  return found;
}

/** Anything that is not a location path. */
function primary(tokens: Tokens): Expression | undefined {
  const token = tokens.peek();
  if (isString(token)) return { kind: "literal", value: tokens.next().slice(1, -1) };
  if (isNumber(token)) return { kind: "literal", value: Number(tokens.next()) };
  if (tokens.accept("(")) return enclosed(tokens, ")");
  if (tokens.accept("$"))
    return isName(tokens.peek()) ? { kind: "variable", name: tokens.next() } : tokens.fail("a name");
  if (!isName(token) || tokens.peek(1) !== "(" || nodeType(token)) return undefined;
  const name = tokens.next();
  const operands: Expression[] = [];
  tokens.expect("(");
  if (tokens.peek() !== ")") {
    do operands.push(expression(tokens));
    while (tokens.accept(","));
  }
  tokens.expect(")");
  return { kind: "call", name, operands };
}

function axis(tokens: Tokens): Axis {
  if (tokens.accept("@")) return "attribute";
  if (tokens.peek(1) !== "::") return "child";
  const named = AXES.find((name) => tokens.accept(name)) ?? tokens.fail("an axis");
  tokens.expect("::");
  return named;
}

function nodeTest(tokens: Tokens): NodeTest {
  if (tokens.peek() !== "*" && !isName(tokens.peek())) tokens.fail("a name");
  const name = tokens.next();
  const type = nodeType(name);
  if (type && tokens.accept("(")) {
    if (type === "processing-instruction" && isString(tokens.peek())) tokens.next();
    tokens.expect(")");
    return type;
  }
  const colon = name.indexOf(":");
  return { prefix: colon < 0 ? undefined : name.slice(0, colon), local: name.slice(colon + 1) };
}

function step(tokens: Tokens): Step {
  if (tokens.accept(".")) return anyNodeOn("self");
  if (tokens.accept("..")) return anyNodeOn("parent");
  return { axis: axis(tokens), test: nodeTest(tokens), predicates: predicates(tokens) };
}

function stepsAfterSlashes(tokens: Tokens): Step[] {
  const steps: Step[] = [];
  for (;;) {
    if (tokens.accept("//")) steps.push(anyNodeOn("descendant-or-self"));
    else if (!tokens.accept("/")) return steps;
    steps.push(step(tokens));
  }
}

function path(tokens: Tokens): Expression {
  if (!startsStep(tokens.peek(1)) && tokens.accept("/")) return { kind: "path", from: "root", steps: [] };
  if (tokens.peek().startsWith("/")) return { kind: "path", from: "root", steps: stepsAfterSlashes(tokens) };
  const value = primary(tokens);
  if (!value) return { kind: "path", from: "context", steps: [step(tokens), ...stepsAfterSlashes(tokens)] };
  const filters = predicates(tokens);
  const from: Expression = filters.length > 0 ? { kind: "filter", from: value, predicates: filters } : value;
  const steps = stepsAfterSlashes(tokens);
  return steps.length > 0 ? { kind: "path", from, steps } : from;
}

/** Parses XPath 1.0, or throws an error that says where it went wrong. */
export function parseXPath(source: string): Expression {
  return enclosed(new Tokens(source), "");
}
