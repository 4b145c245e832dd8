import { AttributeAction, type Selector, SelectorType } from "css-what";
import { FLAGS } from "../parse/nesting.ts";
import { isNode, type Match, type Test, type Tree } from "../parse/tree.ts";
import { explained, type Query } from "../select/query.ts";
import { compileCompound, compileLocal, isLocal } from "./compound.ts";
import { type Path, parseCss } from "./parse.ts";
import { type Step, scan, TEXT } from "./scan.ts";

const REMEMBERED_SELECTORS = 500;

/** What an element's start tag must hold for a compound selector to match. */
function hints(tokens: Selector[], xml: boolean): Pick<Step, "name" | "needle"> {
  let name: string | undefined;
  let needle: string | undefined;
  for (const token of tokens) {
    if (token.type === SelectorType.Tag && !token.namespace) name = xml ? token.name : token.name.toLowerCase();
    if (token.type !== SelectorType.Attribute || token.action === AttributeAction.Not) continue;
    // A boolean attribute such as `checked` has its name as its value, even if no value is written.
    if (token.ignoreCase === true || FLAGS.has(token.name.toLowerCase())) continue;
    if (token.value) needle = token.value;
  }
  return { name, needle };
}

/** Compiles each comma-separated part of a selector into a chain of steps, and gives the first step of each. */
function chain(paths: Path[], xml: boolean, compile: (tokens: Selector[]) => Test): Step[] {
  return paths.map((path, part) => {
    const attribute = xml ? path.attribute : path.attribute?.toLowerCase();
    let next = path.text ? TEXT : undefined;
    for (const { axis, tokens } of [...path.steps].reverse()) {
      const { name, needle } = hints(tokens, xml);
      next = { axis, name, needle, test: compile(tokens), next, attribute, part };
    }
    return next as Step;
  });
}

function compile(selector: string): Query {
  const explain = <T>(action: () => T): T => explained("CSS selector", selector, action);
  const paths = explain(() => parseCss(selector));
  const local = paths.every(({ steps }) => steps.every(({ tokens }) => tokens.every(isLocal)));
  const shared = new Map<boolean, Step[]>();

  const stepsFor = (tree: Tree, namespaces: Record<string, string> = {}): Step[] => {
    const { xml } = tree;
    if (!local) {
      tree.link();
      return explain(() => chain(paths, xml, (tokens) => compileCompound(tokens, tree, namespaces)));
    }
    const steps = shared.get(xml) ?? explain(() => chain(paths, xml, (tokens) => compileLocal(tokens, xml)));
    shared.set(xml, steps);
    return steps;
  };

  return (tree, contexts, { namespaces }, enough = Infinity) => {
    const steps = stepsFor(tree, namespaces && { ...namespaces });
    const found: Match[] = [];
    for (const context of contexts) {
      if (isNode(context) && found.length < enough) scan(tree, tree.slotOf(context), steps, found, enough);
    }
    return found;
  };
}

// A handler passes the same selectors for every page. A query holds nothing of a page, so sharing it changes no result.
const remembered = new Map<string, Query>();

/**
 * Compiles a CSS selector. It runs left to right, as Scrapy's does, so a nested query sees nothing above its context.
 * One that asks about more than elements' names and attributes, as `:has()` does, needs the whole tree.
 */
export function compileCss(selector: string): Query {
  const query = remembered.get(selector) ?? compile(selector);
  if (remembered.size > REMEMBERED_SELECTORS) remembered.clear();
  remembered.set(selector, query);
  return query;
}
