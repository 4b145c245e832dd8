import { declaresNamespace } from "../parse/tree.ts";
import type { MirrorNode } from "./mirror.ts";

interface Step {
  axis: number;
  nodeTest: { matches(node: MirrorNode, context: object): boolean };
  predicates: { filter?: { num?: number }; locationPath?: object }[];
}

/** The part of the xpath package that walks a location path. */
export interface Steps {
  Step: { STEPNAMES: Record<number, string> };
  PathExpr: {
    applyStep(step: Step, context: object, from: MirrorNode): MirrorNode[];
    applySteps(steps: Step[], context: object, nodes: MirrorNode[]): MirrorNode[];
  };
}

/** Axes on which a node leads to nothing that the node which led to it did not. */
const TRANSITIVE = /^(ancestor|descendant)|sibling$/;

/** The number in a first predicate such as `[1]`. */
function positionIn({ predicates: [first] }: Step): number | undefined {
  return first?.locationPath ? undefined : first?.filter?.num;
}

/** Keeps paths such as `//div//a` and `//dt/following-sibling::dd[1]` from taking quadratic time. */
export function speedUpSteps({ Step: { STEPNAMES }, PathExpr }: Steps): void {
  const { applyStep, applySteps } = PathExpr;

  PathExpr.applyStep = (step, context, from) => {
    const axis = STEPNAMES[step.axis];
    // The library reads declarations from the attributes, but in XPath they belong to the namespace axis alone.
    if (axis === "attribute" && from.tree?.xml) {
      return applyStep(step, context, from).filter(({ nodeName }) => !declaresNamespace(nodeName));
    }
    const position = positionIn(step);
    if (position === undefined || !axis?.endsWith("sibling")) return applyStep(step, context, from);
    const link = axis === "following-sibling" ? "nextSibling" : "previousSibling";
    const found: MirrorNode[] = [];
    for (let node = from[link]; node && found.length < position; node = node[link]) {
      if (step.nodeTest.matches(node, context)) found.push(node);
    }
    return found;
  };

  PathExpr.applySteps = (steps, context, start) =>
    steps.reduce((nodes, step) => {
      const transitive = step.predicates.length === 0 && TRANSITIVE.test(STEPNAMES[step.axis] ?? "");
      const found = new Set<MirrorNode>();
      for (const from of nodes) {
        if (transitive && found.has(from)) continue;
        for (const node of applySteps([step], context, [from])) found.add(node);
      }
      return [...found];
    }, start);
}
