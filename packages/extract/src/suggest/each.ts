import type { Source } from "@crawl/html";
import type { List } from "../rows/lists.ts";
import { type Box, findIn, isCell, type Outline } from "../rows/outline.ts";
import type { Run } from "../rows/runs.ts";
import { type Candidate, cheapest, countRows } from "./read.ts";
import { COSTS, inBrowserTree, placeOf, quoted, type Step, stepsTo, tagOf, within } from "./steps.ts";

/** Classes with these words name a record. Its other classes may be its category or its state. */
const RECORD_WORDS = "article card entry item listing post product record result teaser tile";

/** The steps that every one of the boxes has. */
function shared(boxes: Iterable<Box>, stepsOf: (box: Box) => Step[]): Step[] {
  let steps: Step[] | undefined;
  for (const box of boxes) {
    const own = stepsOf(box);
    const has = new Set(own.map(({ css }) => css));
    steps = (steps ?? own).filter(({ css }) => has.has(css));
    if (steps.length === 0) break;
  }
  return steps ?? [];
}

/** Selectors that match all the records, and maybe more. */
function pathsTo(heads: Box[], { tables }: List): Step[] {
  const own = shared(heads, (box) => stepsTo(box, RECORD_WORDS)).sort((a, b) => a.cost - b.cost);
  const inner = own.filter(({ css }, at) => at < 2 || css === tagOf(heads[0] as Box));
  const paths = [...own];
  let level = new Set(heads);
  /** The way down from `level` to the records, child by child. It tells them from like elements inside them. */
  let chain = inner[0]?.css;
  for (let steps = 0; steps < 10; steps++) {
    level = new Set([...level].map(({ parent }) => parent as Box));
    if (level.has(undefined as never)) break;
    const outers = shared(level, (box) => stepsTo(box, ""));
    const [only] = level;
    if (only && level.size === 1 && steps < 3) outers.push(placeOf(only));
    for (const outer of outers.filter(({ css, cost }) => cost < COSTS.plain || steps < 3 || /^[.#]/.test(css)))
      for (const step of inner) {
        const distant = { ...outer, cost: outer.cost + steps / 5 };
        paths.push(within(distant, step), ...(steps === 0 ? [within(distant, step, true)] : []));
      }
    for (const outer of chain && steps > 0 ? outers : [])
      paths.push({ css: `${outer.css} > ${chain}`, xpath: "", cost: Math.max(outer.cost, COSTS.plain) + steps / 5 });
    const tags = new Set([...level].map(tagOf));
    chain &&= `${tags.size === 1 ? [...tags][0] : "*"} > ${chain}`;
  }
  const header = quoted(tables?.[0]?.headers.find((text) => /^\D{3,30}$/.test(text)) ?? "\n");
  if (header && inner[0])
    paths.push(within({ css: `table:has(th:contains(${header}))`, xpath: "", cost: COSTS.label }, inner[0]));
  return paths;
}

function isNested({ parent }: Box): boolean {
  let around = parent;
  while (around && around.tag !== "tr") around = around.parent;
  return around !== undefined;
}

/** Conditions that all the records meet, and that a header row or an advertisement among them may not. */
function filtersOf(page: Outline, heads: Box[]): Step[] {
  const step = (css: string, cost: number): Step => ({ css, xpath: "", cost });
  const cells = heads.reduce((least, { children }) => Math.min(least, children.filter(isCell).length), Infinity);
  return shared(heads, (head) => {
    const steps = [];
    if (head.children.some(({ element }) => element.name === "td")) steps.push(step(":has(> td)", 0.1));
    if (cells > 1) steps.push(step(`:has(> :nth-child(${cells}))`, 1.5));
    // A row of page numbers may be a table inside the table.
    const hasTable = cells > 0 && findIn(page, head, ({ tag }) => tag === "table");
    if (cells > 0 && !hasTable) steps.push(step(":not(:has(table))", 0.5));
    if (head.tag === "tr" && !isNested(head)) steps.push(step(":not(tr tr)", 0.5));
    if (head.place > 0) steps.push(step(":not(:first-child)", 2));
    if (head.element.attribs.hidden === undefined) steps.push(step(":not([hidden])", 0.5));
    if (!head.element.attribs.style?.includes("none")) steps.push(step(':not([style*="none"])', 1));
    findIn(
      page,
      head,
      (box) => {
        const [name] = box.classes.meaningful;
        if (box !== head && name && !name.endsWith("__")) steps.push(step(`:has(.${name})`, 1.2));
        if (box !== head && /^(?:a|h\d|b|strong)$/.test(box.tag)) steps.push(step(`:has(${box.tag})`, 1));
        return false;
      },
      60,
    );
    return steps;
  }).slice(0, 12);
}

/** Selectors for a list's records, best first. Matching anything else costs most, and so does missing another page. */
export function eachSelectors(page: Outline, list: List, records: Run[], others: Source[] = []): Candidate[] {
  const heads = records.map(({ head }) => head);
  const tried: (Candidate & { isExact: boolean; base: number })[] = [];
  let best = Infinity;
  function attempt(candidates: Candidate[]): void {
    for (const { selector, cost: base } of cheapest(candidates).slice(0, 60)) {
      if (base >= best + 1) break;
      const count = countRows(page.source, selector);
      if (count < heads.length) continue;
      const missed = others.filter((source) => countRows(source, selector) === 0).length;
      const cost =
        base +
        (count > heads.length ? 3 + 20 * (1 - heads.length / count) : 0) +
        (missed && (10 * missed) / others.length);
      tried.push({ selector, cost, base, isExact: count === heads.length });
      best = Math.min(best, cost);
    }
  }
  const inTree = (css: string) => (page.parser === "browser" ? inBrowserTree(css) : css);
  attempt(pathsTo(heads, list).map(({ css, cost }) => ({ selector: inTree(css), cost })));
  const loose = () => tried.filter(({ isExact }) => !isExact).sort((a, b) => a.cost - b.cost);
  const filters = loose().length > 0 ? filtersOf(page, heads) : [];
  for (let round = 0; round < 3; round++) {
    const narrowed = loose()
      .slice(0, 4)
      .flatMap(({ selector, base }) =>
        filters.map(({ css, cost }) => ({ selector: selector + css, cost: base + cost })),
      );
    attempt(narrowed);
  }
  return cheapest(tried).map(({ selector, cost }) => ({ selector, cost }));
}
