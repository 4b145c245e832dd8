import { isTraversal, type Selector, type TraversalType } from "css-what";
import { type Element, isTag } from "domhandler";
import { prevElementSibling } from "domutils";
import type { Test, Tree } from "../parse/tree.ts";

const parentOf = ({ parent }: Element): Element | null => (parent && isTag(parent) ? parent : null);

/** The elements from which a combinator leads to one of the targets. */
function origins(targets: Element[], combinator: `${TraversalType}`): Element[] {
  const back = combinator === "child" || combinator === "descendant" ? parentOf : prevElementSibling;
  const found = new Set<Element>();
  for (const target of targets) {
    for (let origin = back(target); origin && !found.has(origin); origin = back(origin)) {
      found.add(origin);
      if (combinator === "child" || combinator === "adjacent") break;
    }
  }
  return [...found];
}

/** Compiles the argument of `:has()` to one pass over the tree. css-select's is cubic in the depth of nesting. */
export function compileHas(selectors: Selector[][], tree: Tree, compile: (tokens: Selector[]) => Test): Test {
  const paths = selectors.map((tokens) => {
    const steps: { combinator: `${TraversalType}`; tokens: Selector[] }[] = [];
    for (const token of tokens) {
      if (isTraversal(token)) steps.unshift({ combinator: token.type, tokens: [] });
      else if (steps[0]) steps[0].tokens.push(token);
      else if (token.type !== "pseudo" || token.name !== "scope")
        steps.push({ combinator: "descendant", tokens: [token] });
    }
    return steps.map(({ combinator, tokens }) => ({ combinator, test: compile(tokens) }));
  });
  let matching: Set<Element> | undefined;
  return (element) => {
    matching ??= new Set(
      paths.flatMap((steps) =>
        steps.reduce(
          (found, { combinator, test }) => origins(found.filter(test), combinator),
          tree.nodes.filter(isTag),
        ),
      ),
    );
    return matching.has(element);
  };
}
