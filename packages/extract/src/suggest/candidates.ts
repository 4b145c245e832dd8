import { isText } from "domhandler";
import { type Box, isCell, isInside } from "../rows/outline.ts";
import type { Run } from "../rows/runs.ts";
import { byLabel, textByLabel } from "./labels.ts";
import type { Candidate } from "./read.ts";
import type { Spot } from "./spots.ts";
import { COSTS, placeOf, type Step, stepsTo, tagOf, within } from "./steps.ts";

/** Where a field looks: in a record, in the page, or in the page from inside a record, which takes XPath. */
export type Scope = Run | "page" | "page from a row";

const MAX_ANCESTORS = 6;

/** A cell's column. After a cell that spans rows, only its place from the end is the same in every row. */
function columnOf(cell: Box): Step {
  const [cells = [], rows = []] = [cell.parent?.children, cell.parent?.parent?.children];
  const spans = rows
    .slice(0, 50)
    .some((row) =>
      row.children
        .slice(0, cell.place + 1)
        .some((other) => other !== cell && Number(other.element.attribs.rowspan) > 1),
    );
  const [tag, fromEnd] = [tagOf(cell), cells.length - cell.place];
  return spans
    ? { css: `${tag}:nth-last-child(${fromEnd})`, xpath: `*[last()-${fromEnd - 1}]`, cost: COSTS.plain - 0.5 }
    : { css: `${tag}:nth-child(${cell.place + 1})`, xpath: `*[${cell.place + 1}]`, cost: COSTS.plain - 0.5 };
}

/** The ways to an element from `top`, or from the page. Those that start at a child of `top` are marked. */
function pathsTo(box: Box, top: Box | undefined, hint: string): (Step & { isChild?: boolean })[] {
  const stepsOf = (at: Box) => [
    ...stepsTo(at, hint),
    ...(top && isCell(at) && at.parent === top ? [columnOf(at)] : []),
  ];
  const own = stepsOf(box);
  const paths: (Step & { isChild?: boolean })[] = [...own];
  const inner = own.toSorted((a, b) => a.cost - b.cost).filter(({ css }, at) => at < 2 || css === tagOf(box));
  let places = placeOf(box);
  let at = box.parent;
  for (let steps = 0; at && at !== top && steps < 60; at = at.parent, steps++) {
    for (const outer of steps < MAX_ANCESTORS || at.element.attribs.id ? stepsOf(at) : []) {
      if (outer.cost >= COSTS.plain) continue;
      const distant = { ...outer, cost: outer.cost + steps / 5 };
      for (const step of inner)
        paths.push(within(distant, step), ...(steps === 0 ? [within(distant, step, true)] : []));
      paths.push({ ...within(outer, places, true), cost: COSTS.position + steps / 5 });
    }
    places = within(placeOf(at), places, true);
  }
  if (at === top) paths.push({ ...places, cost: COSTS.position + (top ? 0.5 : 3), isChild: top !== undefined });
  return paths;
}

/** XPath from a record's first element to one of the siblings that follow it. */
const siblingPath = (head: Box, sibling: Box): string =>
  `./following-sibling::*[${sibling.place - head.place}][self::${tagOf(sibling)}]`;

/** Selectors for an element. Each has its XPath too, from which to go on to a piece of text. */
function selectorsOf(box: Box, scope: Scope, hint: string): (Candidate & { xpath: string })[] {
  const both = (xpath: string, cost: number, css = xpath) => ({ selector: css, xpath, cost });
  const labelled = (root: string) => byLabel(box, root, hint).map(({ selector, cost }) => both(selector, cost));
  if (typeof scope === "string") {
    const paths = pathsTo(box, undefined, hint);
    return [
      ...paths.map(({ css, xpath, cost }) => both(`//${xpath}`, cost, scope === "page" ? css : undefined)),
      ...labelled("//"),
    ];
  }
  const top = [scope.head, ...scope.tail].find((part) => isInside(box, part));
  if (!top) return [];
  const start = top === scope.head ? "." : siblingPath(scope.head, top);
  if (box === top) return [both(start, COSTS.plain - 1)];
  const paths = pathsTo(box, top, hint).map(({ css, xpath, cost, isChild }) => {
    const isColumn = /^\*\[(?:\d|last)/.test(xpath);
    return both(
      `${start}${isChild || isColumn ? "/" : "//"}${xpath}`,
      cost,
      start === "." ? `${isChild ? ":scope > " : ""}${css}` : undefined,
    );
  });
  return [...paths, ...labelled(`${start}//`)];
}

/** The selectors that may give what is at a spot, without conversions. */
export function candidatesAt({ box, attribute, piece, isLoose }: Spot, scope: Scope, hint: string): Candidate[] {
  if (typeof scope !== "string" && scope.end && piece === scope.head.element.next)
    return [{ selector: "(normalize-space(./following-sibling::text()[1]))", cost: COSTS.plain }];
  const found = selectorsOf(box, scope, hint);
  if (attribute) {
    const ending = (selector: string) =>
      selector === "."
        ? `::attr(${attribute})`
        : /^\.?\//.test(selector)
          ? `${selector}/@${attribute}`
          : `${selector}::attr(${attribute})`;
    return found.map(({ selector, cost }) => ({ selector: ending(selector), cost: cost + 1.5 }));
  }
  if (!piece) return found.map(({ selector, cost }) => ({ selector, cost: cost + (isLoose ? 6 : 0) }));
  if (found.length === 0) return [];
  const place = box.element.children.filter((node) => isText(node) && /[^ \t\n]/.test(node.data)).indexOf(piece) + 1;
  const byPlace = found.map(({ xpath, cost }) => ({
    selector: `(normalize-space(${xpath}/text()[normalize-space()][${place}]))`,
    cost: cost + 3,
  }));
  return [
    ...textByLabel(
      box,
      piece,
      typeof scope === "string" ? "//" : box === scope.head ? "./descendant-or-self::" : ".//",
      hint,
    ),
    ...byPlace,
  ];
}
