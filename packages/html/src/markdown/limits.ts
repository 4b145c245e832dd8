import { nameOf, type Source } from "../parse/source.ts";
import { type Tree, unlimitedTreeOf } from "../parse/tree.ts";
import type { Origin } from "./node.ts";

// With these limits, converting a page of 32 MiB fits in a heap of 1 GB.
const MOST_TAGS = 750_000;
const MOST_ATTRIBUTES = 2_000_000;
const MOST_ADDED_CHARACTERS = 50_000_000;
/** An empty frame's tree takes about as much memory as this many tags. */
const TAGS_A_FRAME = 20;

/** Makes a function that counts, and throws once the sum is past a limit. */
function budget(source: Source, limit: number, what: string): (amount: number) => void {
  let left = limit;
  return (amount) => {
    left -= amount;
    if (left >= 0) return;
    const excess = `it has more than ${limit.toLocaleString("en")} ${what}`;
    throw new RangeError(`Cannot convert ${nameOf(source)} to Markdown: ${excess}, which is the limit`);
  };
}

function countTags(markup: string, spend: (amount: number) => void): void {
  for (let at = markup.indexOf("<"); at >= 0; at = markup.indexOf("<", at + 1)) spend(1);
}

/** Refuses a page whose tree might not fit in memory. It parses nothing. */
export function checkSize(source: Source, tree: Tree): void {
  if (tree.markup.length <= MOST_TAGS) return;
  tree.derived(checkSize, () => countTags(tree.markup, budget(source, MOST_TAGS, "tags")));
}

/** What a page's nodes are copied from. Its frames count toward its own limits. */
export function limitedOrigin(source: Source, pageTree: Tree): Origin {
  const spendAttributes = budget(source, MOST_ATTRIBUTES, "attributes");
  const spendTags = budget(source, MOST_TAGS, "tags");
  const mayExceed = pageTree.markup.length > MOST_ATTRIBUTES;
  let isPageCounted = false;
  const originOf = (tree: Tree, depth: number): Origin => ({
    tree,
    depth,
    attributesOf(slot) {
      const attributes = tree.attributes(slot);
      if (mayExceed) spendAttributes(Object.keys(attributes).length);
      return attributes;
    },
    frameOf(body) {
      if (!isPageCounted) countTags(pageTree.markup, spendTags);
      isPageCounted = true;
      spendTags(TAGS_A_FRAME);
      countTags(body, spendTags);
      return originOf(unlimitedTreeOf({ body, headers: { "content-type": "text/html" } }), depth + 1);
    },
  });
  return originOf(pageTree, 0);
}

/**
 * Limits the Markdown that can be far longer than its markup: a long `<base>` is repeated in every link, and an indent
 * on every line.
 */
export const growthBudget = (source: Source): ((length: number) => void) =>
  budget(source, MOST_ADDED_CHARACTERS, "characters of addresses and indents");
