import { mainMarkdownOf, markdownOf } from "./markdown/convert.ts";
import { checkSize } from "./markdown/limits.ts";
import type { WriteOptions } from "./markdown/write/output.ts";
import type { Slot } from "./parse/outline.ts";
import type { Source } from "./parse/source.ts";
import { isNode, type Match, startOf, type Tree, treeOf, unlimitedTreeOf } from "./parse/tree.ts";
import { partsOf, type Selection } from "./select/select.ts";
import { compileSelector, parserFor } from "./select/selector.ts";

export type { Heading } from "./markdown/write/output.ts";

/** What to convert, and how. Each selector is CSS, or XPath if it starts with `/`, `./` or `(`. */
export interface MarkdownOptions extends WriteOptions {
  /** Converts all that these match, and nothing else. If they match nothing, the result is empty. Default: none. */
  content?: string | readonly string[];
  /** Leaves out what these match. Default: none. */
  exclude?: string | readonly string[];
}

// A crawl's page has `css` too.
const isSelection = (input: Source | Selection): input is Selection =>
  typeof input === "object" && "css" in input && !("body" in input);
const placeOf = (match: Match): number => (isNode(match) ? startOf(match) : 0);

/** The size is checked first, since a browser's tree is built all at once. */
function treeFor(source: Source, selectors: readonly string[]): Tree {
  const tree = unlimitedTreeOf(source);
  checkSize(source, tree);
  const parser = source.parser ?? selectors.map(parserFor).find(Boolean);
  return parser === "browser" ? treeOf(source, { parser }) : tree;
}

function find(tree: Tree, contexts: readonly Match[], selectors: readonly string[]): Match[] {
  const found = selectors.flatMap((selector) => compileSelector(selector)(tree, contexts, {}));
  return found.sort((a, b) => placeOf(a) - placeOf(b));
}

/** What is excluded is looked for in the whole page, once, however many of its parts are converted. */
function excludedSlots(tree: Tree, selectors: readonly string[]): ReadonlySet<Slot> {
  return tree.derived(`exclude ${JSON.stringify(selectors)}`, () => {
    const slots = new Set<Slot>();
    if (selectors.length === 0) return slots;
    for (const match of find(tree, [tree.root], selectors).filter(isNode)) {
      const slot = tree.slotOf(match);
      if (slots.has(slot)) continue;
      for (let index = slot.index, last = tree.lastIn(slot); index <= last; index++) slots.add(tree.at(index) as Slot);
    }
    return slots;
  });
}

/**
 * A page's main content as Markdown, or all of a selection. Links and images are absolute, and tables and code blocks
 * are kept. It throws only for a bad selector, or for a page past its limits, such as 750,000 tags.
 *
 * ```ts
 * import { toMarkdown } from "@crawl/html/markdown";
 * toMarkdown(page);
 * toMarkdown(page, { content: "#manual", exclude: ".version-warning" });
 * toMarkdown(select(page).css(".description"));
 * ```
 */
export function toMarkdown(input: Source | Selection, options?: MarkdownOptions): string;
/** As a callback: `pages.map(toMarkdown)`. */
export function toMarkdown(source: Source): string;
export function toMarkdown(input: Source | Selection, options: MarkdownOptions = {}): string {
  const [content, exclude] = [[options.content ?? []].flat(), [options.exclude ?? []].flat()];
  const { source, tree, matches } = isSelection(input)
    ? partsOf(input)
    : { source: input, tree: treeFor(input, [...content, ...exclude]), matches: undefined };
  checkSize(source, tree);
  const excluded = excludedSlots(tree, exclude);
  if (content.length > 0)
    return markdownOf(source, tree, find(tree, matches ?? [tree.root], content), excluded, options);
  const isWholePage = !matches || (matches.length === 1 && matches[0] === tree.root);
  return isWholePage
    ? mainMarkdownOf(source, tree, excluded, options)
    : markdownOf(source, tree, matches, excluded, options);
}
