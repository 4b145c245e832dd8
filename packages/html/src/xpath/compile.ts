import { call } from "./functions.ts";
import { operate } from "./operators.ts";
import { compilePath } from "./path.ts";
import { applyPredicates, type Compile, compilePredicate } from "./predicates.ts";
import type { Expression } from "./syntax.ts";
import { asList, asNodes, type Scope, type Select, type Value } from "./values.ts";

function constant(value: string | number | boolean): Value {
  return { type: typeof value, run: () => value } as Value;
}

function variable(name: string, { variables = {} }: Scope): Value {
  const value = variables[name];
  if (["string", "number", "boolean"].includes(typeof value)) return constant(value as string | number | boolean);
  throw new Error(`$${name} needs a string, a number or a boolean: pass it as { variables: { ${name} } }`);
}

/** Compiles an expression for one document. Its searches remember what they have found there. */
export function compileIn(scope: Scope, whole: Expression): Value {
  const compile: Compile = (expression) => {
    switch (expression.kind) {
      case "literal":
        return constant(expression.value);
      case "variable":
        return variable(expression.name, scope);
      case "call":
        return call(expression.name, expression.operands.map(compile), scope.tree);
      case "operation":
        return operate(
          expression.operator,
          compile(expression.operands[0]),
          compile(expression.operands[1]),
          scope.tree,
        );
      case "path":
        return { type: "nodes", ...compilePath(expression, scope, compile) };
      case "filter": {
        const from = compile(expression.from);
        const [select, list] = [asNodes(from, "a predicate"), asList(from, "a predicate")];
        const predicates = expression.predicates.map((predicate) => compilePredicate(predicate, compile));
        const reach = predicates[0]?.reach ?? Infinity;
        const candidates = reach === Infinity ? list : select;
        const needed = Math.max(reach || 1, 1);
        const run: Select = (node, at, size) => applyPredicates(candidates(node, at, size, needed), predicates);
        return { type: "nodes", run };
      }
    }
  };
  return compile(whole);
}
