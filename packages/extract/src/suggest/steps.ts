import { isTag } from "domhandler";
import { isGenerated, wordsOf } from "../rows/classes.ts";
import { type Box, isHeading } from "../rows/outline.ts";

/** One way to pick an element out, in both languages. */
export interface Step {
  css: string;
  xpath: string;
  cost: number;
}

/** What each kind of selector costs. docs/suggest.md gives the same order. */
export const COSTS = { structured: 1, named: 2, label: 2.8, tellingTag: 3, plain: 5, position: 7 };

const NAMING_ATTRIBUTES = ["itemprop", "data-testid", "data-test", "data-qa", "data-hook", "data-label", "rel"];
const TELLING_TAGS = new Set(["a", "address", "article", "figcaption", "img", "main", "table", "time"]);

/** A string as XPath and CSS write it, unless it would need escapes. */
export function quoted(text: string): string | undefined {
  if (/[\\\n]/.test(text)) return undefined;
  return text.includes('"') ? (text.includes("'") ? undefined : `'${text}'`) : `"${text}"`;
}

/** An element's name in a selector. Naming `tbody` would switch the parser. */
export function tagOf({ element: { name } }: Box): string {
  return name !== "tbody" && /^[a-z][\w-]*$/i.test(name) ? name : "*";
}

export function sharesWord(a: string, b: string): boolean {
  const words = new Set(wordsOf(a).split(" "));
  return wordsOf(b)
    .split(" ")
    .some((word) => word.length > 2 && words.has(word));
}

function costOfTag(box: Box): number {
  if (isHeading(box)) return box.tag === "h1" ? COSTS.named - 0.5 : COSTS.tellingTag - 0.1;
  return TELLING_TAGS.has(tagOf(box)) ? COSTS.tellingTag : COSTS.plain;
}

/** The ways to pick an element out by what it is. One that has a word of `hint` costs less. */
export function stepsTo(box: Box, hint: string): Step[] {
  const { attribs } = box.element;
  const tag = tagOf(box);
  const steps: Step[] = [];
  function add(name: string, css: string, test: string, cost: number): void {
    const hinted = cost - (sharesWord(hint, name) ? 0.6 : 0);
    steps.push({ css, xpath: `*[${test}]`, cost: hinted });
    if (tag !== "*") steps.push({ css: tag + css, xpath: `${tag}[${test}]`, cost: hinted + 0.4 });
  }
  for (const name of NAMING_ATTRIBUTES) {
    const value = attribs[name] ?? "";
    if (/^\p{L}[\p{L} _.-]{0,40}$/u.test(value) && (name !== "rel" || /^(?:author|tag|bookmark|next)$/.test(value)))
      add(
        value,
        `[${name}="${value}"]`,
        `@${name}="${value}"`,
        name === "itemprop" ? COSTS.structured + 0.3 : COSTS.named,
      );
  }
  if (attribs.id && !isGenerated(attribs.id)) add(attribs.id, `#${attribs.id}`, `@id="${attribs.id}"`, COSTS.named);
  for (const [at, name] of box.classes.meaningful.slice(0, 6).entries()) {
    const css = name.endsWith("__") ? `[class*="${name}"]` : `.${name}`;
    add(name, css, `contains(@class,"${name}")`, COSTS.named + at / 20);
  }
  for (const name of box.classes.layout.slice(0, 3))
    add("", `.${name}`, `contains(@class,"${name}")`, COSTS.plain + 0.3);
  if (tag !== "*") steps.push({ css: tag, xpath: tag, cost: costOfTag(box) });
  return steps;
}

/** Picks an element out of its siblings by its place. */
export function placeOf(box: Box): Step {
  const tag = tagOf(box);
  const siblings = box.parent?.children.filter(({ element }) => element.name === box.element.name) ?? [box];
  const place = siblings.indexOf(box) + 1;
  if (tag === "*" && box.parent) {
    const child = box.parent.element.children.filter(isTag).indexOf(box.element) + 1;
    return { css: `:nth-child(${child})`, xpath: `*[${child}]`, cost: COSTS.position };
  }
  if (siblings.length === 1) return { css: tag, xpath: tag, cost: COSTS.position };
  return { css: `${tag}:nth-of-type(${place})`, xpath: `${tag}[${place}]`, cost: COSTS.position };
}

/** Has CSS run on the browser's tree, which is what naming `tbody` does. */
export const inBrowserTree = (css: string): string => `${css}:not(tbody)`;

/** One step inside another. A plain element in a named one is nearly as good as a named element. */
export function within(outer: Step, inner: Step, isChild = false): Step {
  return {
    css: `${outer.css}${isChild ? " > " : " "}${inner.css}`,
    xpath: `${outer.xpath}${isChild ? "/" : "//"}${inner.xpath}`,
    cost: 0.7 * outer.cost + 0.3 * inner.cost + (isChild ? 1.1 : 1),
  };
}
