import { holdsText } from "../parse/outline.ts";
import { withoutPrefix } from "../parse/tree.ts";
import { isReverse } from "./axes.ts";
import { lister } from "./axis-index.ts";
import { declaredUri, namespaceOf } from "./namespaces.ts";
import { inDocumentOrder, isSlot, type NodeList, nameOf, reversed, type XPathNode } from "./nodes.ts";
import { applyPredicates, type Predicate } from "./predicates.ts";
import type { NodeTest, Step } from "./syntax.ts";
import { ANY, type Scope } from "./values.ts";
import { type Filter, walker } from "./walk.ts";

/** Takes a step from each of some nodes. Both lists are in document order. */
type TakeStep = (from: readonly XPathNode[], horizon: number, enough: number) => XPathNode[];

export interface CompiledStep {
  take: TakeStep;
  /** All that the step finds from one node, in document order. Only a step that ignores positions has it. */
  list?: (from: XPathNode) => NodeList;
}

function compileTest(test: NodeTest, { tree, namespaces = {} }: Scope): Filter {
  if (test === "node") return () => true;
  if (test === "text") return (node) => isSlot(node) && holdsText(node);
  // The tree keeps no processing instructions.
  if (typeof test === "string") return ({ type }) => type === (test as string);
  const { prefix, local } = test;
  const named: Filter = (node) => node.type === "element" || !isSlot(node);
  if (!prefix && local === "*") return named;
  if (!prefix && !tree.xml) return (node) => nameOf(node) === local;
  // A prefix that this document lacks matches nothing: the next page of the crawl may well declare it.
  const uri = prefix
    ? ((Object.hasOwn(namespaces, prefix) ? namespaces[prefix] : undefined) ?? declaredUri(tree, prefix))
    : "";
  return (node) =>
    (local === "*" ? named(node) : withoutPrefix(nameOf(node)) === local) && namespaceOf(tree, node) === uri;
}

/** In a browser, `//DIV` and `@viewBox` match. The tree keeps every name in lower case. */
function inLowerCase(step: Step): Step {
  const { test } = step;
  return typeof test === "object" ? { ...step, test: { ...test, local: test.local.toLowerCase() } } : step;
}

export function compileStep(written: Step, predicates: Predicate[], scope: Scope): CompiledStep {
  const step = scope.tree.casedNames ? inLowerCase(written) : written;
  const { axis } = step;
  const firstPositional = predicates.findIndex(({ positional }) => positional);
  const byPosition = firstPositional < 0 ? [] : predicates.slice(firstPositional);
  let passes = compileTest(step.test, scope);
  for (const { holds } of predicates.slice(0, predicates.length - byPosition.length)) {
    const earlier = passes;
    passes = (node) => earlier(node) && holds(node, 1, 1);
  }
  const walk = walker(scope.tree, step, passes);
  const wholeAxis = lister(scope.tree, axis, passes, walk);
  const reverse = isReverse(axis);
  const list = (from: XPathNode) => (reverse ? reversed(wholeAxis(from)) : wholeAxis(from));
  // On the other axes, walks from two nodes never meet.
  const overlaps = /^(ancestor|descendant|following|preceding)/.test(axis);

  const takeAll: TakeStep = (from, horizon, enough) => {
    if (reverse && from.length === 1 && enough !== ANY && enough < Infinity) {
      // The first nodes in document order are at the far end of the axis.
      const nodes = list(from[0] as XPathNode);
      return Array.from({ length: Math.min(enough, nodes.length) }, (_, place) => nodes.at(place) as XPathNode);
    }
    const found: XPathNode[] = [];
    const most = enough === ANY ? 1 : from.length === 1 && !reverse ? enough : Infinity;
    // What precedes any of the nodes precedes the last.
    const starts = axis === "preceding" ? from.slice(-1) : from;
    const seen = overlaps && starts.length > 1 ? new Set<number>() : undefined;
    // A walk that meets an earlier one has nothing new ahead of it.
    const visit: Filter = (node) => {
      if (seen?.has(node.index)) return true;
      seen?.add(node.index);
      return found.push(node) >= most;
    };
    for (const node of starts) if (found.length < most) walk(node, horizon, visit);
    return inDocumentOrder(found);
  };

  const [first] = byPosition;
  if (!first) return { take: takeAll, list };
  const counts = byPosition.some((predicate) => predicate.counts);
  function candidatesOf(from: XPathNode, horizon: number, reach: number): NodeList {
    if (counts && reach === Infinity) return wholeAxis(from);
    const nearest: XPathNode[] = [];
    walk(from, counts ? Infinity : horizon, (node) => nearest.push(node) >= reach);
    return nearest;
  }
  return {
    take(from, horizon, enough) {
      const found = new Map<number, XPathNode>();
      for (const node of from) {
        const candidates = candidatesOf(node, horizon, first.reach);
        for (const kept of applyPredicates(candidates, byPosition)) found.set(kept.index, kept);
        if (enough === ANY && found.size > 0) break;
      }
      return inDocumentOrder([...found.values()]);
    },
  };
}
