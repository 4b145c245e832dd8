import { compile } from "css-select";
import { type Selector, SelectorType } from "css-what";
import { type AnyNode, type Element, isTag } from "domhandler";
import * as domutils from "domutils";
import nthCheck from "nth-check";
import { attributeOf, type Test, type Tree, textOf, withoutPrefix } from "../parse/tree.ts";
import { namespaceOf } from "../xpath/namespaces.ts";
import { compileHas } from "./has.ts";

type Pseudo = (element: Element, argument?: string | null) => boolean;

const ADAPTER = {
  isTag,
  getAttributeValue: attributeOf,
  getChildren: domutils.getChildren,
  getName: domutils.getName,
  getParent: domutils.getParent,
  getSiblings: domutils.getSiblings,
  getText: domutils.textContent,
  hasAttrib: domutils.hasAttrib,
  prevElementSibling: domutils.prevElementSibling,
  removeSubsets: domutils.removeSubsets,
  equals: (a: AnyNode, b: AnyNode) => a === b,
};

/** `:nth-child` and its kin. css-select counts the siblings anew for each element, which is quadratic. */
function nth(fromEnd: boolean, ofType: boolean): Pseudo {
  const places = new Map<Element, number>();
  const checks = new Map<string, (place: number) => boolean>();
  return (element, formula) => {
    if (!places.has(element)) {
      const siblings = element.parent?.children.filter(isTag) ?? [];
      const counts = new Map<string, number>();
      for (const sibling of fromEnd ? siblings.reverse() : siblings) {
        const kind = ofType ? sibling.name : "";
        const place = counts.get(kind) ?? 0;
        places.set(sibling, place);
        counts.set(kind, place + 1);
      }
    }
    const check = checks.get(formula ?? "") ?? nthCheck(formula ?? "");
    checks.set(formula ?? "", check);
    return check(places.get(element) ?? 0);
  };
}

/** Tests `prefix|name`: by URI if the prefix was passed in, and otherwise as the document spells it. */
function qualified(tree: Tree, namespaces: Record<string, string>): Pseudo {
  return (element, argument) => {
    const [prefix = "", name] = (argument ?? "").split("|");
    if (name !== "*" && name !== withoutPrefix(element.name)) return false;
    if (prefix === "*") return true;
    if (!Object.hasOwn(namespaces, prefix))
      return element.name.slice(0, element.name.indexOf(":") + 1) === `${prefix}:`;
    return namespaceOf(tree, tree.slotOf(element)) === namespaces[prefix];
  };
}

/** Rewrites the tokens that css-select rejects, or reads differently from Scrapy, into ones that it reads correctly. */
function adapt(token: Selector, has: (selectors: Selector[][]) => number): Selector {
  if (token.type === SelectorType.Attribute) {
    const name = token.namespace ? `${token.namespace}:${token.name}` : token.name;
    return { ...token, name, namespace: null, ignoreCase: token.ignoreCase === true };
  }
  if ((token.type === SelectorType.Tag || token.type === SelectorType.Universal) && token.namespace) {
    const name = token.type === SelectorType.Tag ? token.name : "*";
    return { type: SelectorType.Pseudo, name: "-qualified", data: `${token.namespace}|${name}` };
  }
  if (token.type === SelectorType.Pseudo) {
    if (Array.isArray(token.data)) {
      if (token.name === "has") return { ...token, name: "-has", data: String(has(token.data)) };
      return { ...token, data: token.data.map((tokens) => tokens.map((inner) => adapt(inner, has))) };
    }
    if (/^nth-(last-)?(child|of-type)$/.test(token.name)) nthCheck(token.data ?? "");
  }
  return { ...token };
}

function build(tokens: Selector[], tree: Tree, namespaces: Record<string, string>): Test {
  const tests: Test[] = [];
  const has = (selectors: Selector[][]) =>
    tests.push(compileHas(selectors, tree, (inner) => compileCompound(inner, tree, namespaces))) - 1;
  return compile<AnyNode, Element>([tokens.map((token) => adapt(token, has))], {
    xmlMode: tree.xml,
    adapter: { ...ADAPTER, getText: (node) => textOf(tree, node) },
    pseudos: {
      "-has": (element, index) => tests[Number(index)]?.(element) ?? false,
      "-qualified": qualified(tree, namespaces),
      "nth-child": nth(false, false),
      "nth-last-child": nth(true, false),
      "nth-of-type": nth(false, true),
      "nth-last-of-type": nth(true, true),
    },
  });
}

/** Whether a token can be tested on an element's name and attributes alone, without the rest of the tree. */
export function isLocal(token: Selector): boolean {
  if (token.type === SelectorType.Tag || token.type === SelectorType.Universal) return !token.namespace;
  if (token.type !== SelectorType.Pseudo) return token.type === SelectorType.Attribute;
  return token.name !== "has" && Array.isArray(token.data) && token.data.flat().every(isLocal);
}

/** Compiles a selector that has no combinator, such as `a.next[href]`, for a tree whose nodes are all linked. */
export function compileCompound(tokens: Selector[], tree: Tree, namespaces: Record<string, string>): Test {
  if (tokens.length === 0) return () => true;
  // The test is kept with the tree, so that queries in a loop count each element's siblings only once.
  return tree.derived(JSON.stringify([tokens, namespaces]), () => build(tokens, tree, namespaces));
}

/** Compiles a selector that tests only an element's name and attributes, and so works on any tree. */
export function compileLocal(tokens: Selector[], xml: boolean): Test {
  if (tokens.length === 0) return () => true;
  return compile<AnyNode, Element>([tokens.map((token) => adapt(token, () => 0))], { xmlMode: xml, adapter: ADAPTER });
}
