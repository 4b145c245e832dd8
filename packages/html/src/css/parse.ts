import { isTraversal, parse, type Selector, SelectorType } from "css-what";

/** Where a step looks, from each element that the step before it found. */
export type Axis = "self" | "subtree" | "descendant" | "child" | "adjacent" | "sibling";

export interface Step {
  axis: Axis;
  tokens: Selector[];
}

/** One of a selector's comma-separated parts. */
export interface Path {
  steps: Step[];
  /** `::text` */
  text?: boolean;
  /** The name in `::attr()`. */
  attribute?: string;
}

const isScope = (token: Selector): boolean => token.type === SelectorType.Pseudo && token.name === "scope";
const isAnything = (token: Selector): boolean => token.type === SelectorType.Universal && !token.namespace;

function takePseudoElement(tokens: Selector[]): Omit<Path, "steps"> {
  const last = tokens.at(-1);
  if (last?.type !== SelectorType.PseudoElement) return {};
  tokens.pop();
  if (last.name === "text" && last.data === null) return { text: true };
  const attribute = last.data?.trim().replace(/^(["'])(.*)\1$/, "$2");
  if (last.name === "attr" && attribute) return { attribute };
  throw new Error(`::${last.name} is neither ::text nor ::attr(NAME)`);
}

function toPath(tokens: Selector[]): Path {
  const ending = tokens.at(-1);
  if (ending && isTraversal(ending)) throw new Error("it ends with a combinator");
  const pick = takePseudoElement(tokens);
  let step: Step = { axis: tokens[0] && isTraversal(tokens[0]) ? "self" : "subtree", tokens: [] };
  const steps = [step];
  for (const token of tokens) {
    if (token.type === SelectorType.PseudoElement) throw new Error(`::${token.name} must come last`);
    if (isTraversal(token)) {
      if (token.type === SelectorType.Parent || token.type === SelectorType.ColumnCombinator) {
        throw new Error("the only combinators are a space, >, + and ~");
      }
      step = { axis: token.type, tokens: [] };
      steps.push(step);
    } else if (steps.length === 1 && isScope(token)) step.axis = "self";
    else if (!isAnything(token)) step.tokens.push(token);
  }
  // As in Scrapy, `p ::text` takes the text of the paragraph itself too.
  if ((pick.text || pick.attribute) && step.axis === "descendant" && step.tokens.length === 0) step.axis = "subtree";
  return { steps, ...pick };
}

/** Splits a selector at its commas and combinators. */
export function parseCss(selector: string): Path[] {
  const paths = parse(selector.trim()).map(toPath);
  if (paths.length === 0) throw new Error("it is empty");
  return paths;
}
