import { isNode, type Match, startOf } from "../parse/tree.ts";
import { explained, type Query } from "../select/query.ts";
import { type Extension, inDocumentOrder, type Value, xpathLibrary } from "./library.ts";
import { type Mirror, type MirrorNode, mirrorOf } from "./mirror.ts";

const EXSLT_REGEXP = "http://exslt.org/regular-expressions";

/** Scrapy's `has-class("a", "b")`. */
const hasClass: Extension = ({ contextNode }, ...names) => {
  const classes = contextNode.getAttributeNodeNS(null, "class")?.value?.split(/[\t\n\f\r ]+/) ?? [];
  return names.every((name) => classes.includes(name.stringValue()));
};

/** EXSLT's `re:test(text, pattern, flags)`. */
const testPattern: Extension = (_, text, pattern, flags) =>
  new RegExp(pattern?.stringValue() ?? "", flags?.stringValue()).test(text?.stringValue() ?? "");

function functions(name: string, uri: string): Extension | undefined {
  if (uri === EXSLT_REGEXP) return name === "test" ? testPattern : undefined;
  return name === "has-class" ? hasClass : undefined;
}

/** The library finds an unknown function only if a node reaches the call, which may be many pages later. */
function checkFunctions(part: object): void {
  const { functionName: name } = part as { functionName?: string };
  if (
    name &&
    name !== "has-class" &&
    name !== "re:test" &&
    !new (xpathLibrary().FunctionResolver)().getFunction(name, "")
  ) {
    throw new Error(`XPath 1.0 has no function ${name}()`);
  }
  for (const child of Object.values(part)) if (child && typeof child === "object") checkFunctions(child);
}

function counterpart({ nodes }: Mirror, match: Match): MirrorNode | undefined {
  if (typeof match === "string") return undefined;
  if (isNode(match)) return nodes[startOf(match)];
  return nodes[startOf(match.owner)]?.attributes?.find(({ nodeName }) => nodeName === match.name);
}

/** Booleans and numbers are spelled as Scrapy spells them: `1`, `0`, `3.0`. */
function matchesOf(value: Value): Match[] {
  if (value.nodes) {
    return inDocumentOrder(value.nodes).map((node) => node.original ?? node.nodeValue);
  }
  if (value.b !== undefined) return [value.b ? "1" : "0"];
  if (value.num === undefined) return [value.stringValue()];
  if (Number.isInteger(value.num)) return [value.num.toFixed(1)];
  return [String(value.num).replace("NaN", "nan").replace("Infinity", "inf")];
}

/** Compiles an XPath 1.0 expression. */
export function compileXPath(expression: string): Query {
  const explain = <T>(action: () => T): T => explained("XPath", expression, action);
  const parsed = explain(() => xpathLibrary().parse(expression));
  explain(() => checkFunctions(parsed.expression));
  return (tree, contexts, { namespaces: given, variables }) => {
    const mirror = mirrorOf(tree);
    const namespaces = (prefix: string): string => {
      const uri = given?.[prefix] ?? mirror.prefixes.get(prefix) ?? (prefix === "re" ? EXSLT_REGEXP : undefined);
      // A prefix that this document lacks matches nothing: the next page of the crawl may well declare it.
      return uri ?? `undeclared:${prefix}`;
    };
    return contexts.flatMap((context) => {
      const node = counterpart(mirror, context);
      return node ? matchesOf(explain(() => parsed.evaluate({ node, namespaces, variables, functions }))) : [];
    });
  };
}
