import type { Slot } from "../parse/outline.ts";
import { isReverse } from "./axes.ts";
import { type NodeList, slotAt, type XPathNode } from "./nodes.ts";
import { type Compile, compilePredicate, type Predicate } from "./predicates.ts";
import { type CompiledStep, compileStep } from "./step.ts";
import type { Path, Step } from "./syntax.ts";
import { ANY, asNodes, type Evaluate, type Scope, type Select } from "./values.ts";

/**
 * A search for the first few matches reads the document only up to a horizon, which is a place in document order. If it
 * finds too few, it moves the horizon further out and tries again.
 */
const FIRST_HORIZON = 64;
const HORIZON_GROWTH = 4;

const takesAll = (step: Step | undefined, axis: Step["axis"]) =>
  step?.axis === axis && step.test === "node" && step.predicates.length === 0;

/** `//a` is short for two steps, the first of which lists every node. They are merged, unless a predicate uses positions. */
function compileSteps(written: Step[], scope: Scope, compile: Compile): CompiledStep[] {
  const steps: [Step, Predicate[]][] = [];
  for (const step of written) {
    if (takesAll(step, "self")) continue;
    const predicates = step.predicates.map((predicate) => compilePredicate(predicate, compile));
    const merges =
      step.axis === "child" &&
      takesAll(steps.at(-1)?.[0], "descendant-or-self") &&
      !predicates.some(({ positional }) => positional);
    if (merges) steps.pop();
    steps.push([merges ? { ...step, axis: "descendant" } : step, predicates]);
  }
  return steps.map(([step, predicates]) => compileStep(step, predicates, scope));
}

/** Compiles a location path, or the steps that follow another expression. */
export function compilePath(path: Path, scope: Scope, compile: Compile): { run: Select; list?: Evaluate<NodeList> } {
  const { tree } = scope;
  const steps = compileSteps(path.steps, scope, compile);
  const follow = (from: readonly XPathNode[], horizon: number, enough: number, count = steps.length) => {
    let nodes = from;
    for (let at = 0; at < count && nodes.length > 0; at++) {
      nodes = (steps[at] as CompiledStep).take(nodes, horizon, at === steps.length - 1 ? enough : Infinity);
    }
    return nodes;
  };
  if (typeof path.from === "object") {
    const select = asNodes(compile(path.from), "/");
    return { run: (node, position, size, enough) => follow(select(node, position, size, Infinity), Infinity, enough) };
  }

  // A path that only goes forwards finds its first matches in the first part of the document. The rest stays unparsed.
  const staysAhead = steps.length > 1 && !path.steps.some(({ axis }) => isReverse(axis));
  const search = (from: XPathNode, enough: number) => {
    const start = slotAt(from);
    for (let span = FIRST_HORIZON; staysAhead && enough < Infinity && start.last < 0; span *= HORIZON_GROWTH) {
      const horizon = start.index + span;
      tree.at(horizon + 1);
      const found = follow([from], horizon, enough);
      const last = found[enough === ANY ? 0 : enough - 1];
      if (last && last.index <= horizon) return found;
    }
    return follow([from], Infinity, enough);
  };
  const list = (from: XPathNode): NodeList => {
    const last = steps.at(-1);
    const starts = follow([from], Infinity, Infinity, steps.length - 1);
    if (starts.length === 1 && last?.list) return last.list(starts[0] as XPathNode);
    return last?.take(starts, Infinity, Infinity) ?? starts;
  };
  if (path.from === "context") return { run: (node, _position, _size, enough) => search(node, enough), list };

  const known = new Map<number, readonly XPathNode[]>();
  const run: Select = (_node, _position, _size, enough) => {
    const nodes = known.get(enough) ?? search(tree.at(0) as Slot, enough);
    known.set(enough, nodes);
    return nodes;
  };
  return { run };
}
