import type { Slot } from "../parse/outline.ts";
import { nameOf, type Source } from "../parse/source.ts";
import type { Tree } from "../parse/tree.ts";

// With these limits, converting a page of 32 MiB fits in a heap of 1 GB.
const MOST_TAGS = 750_000;
const MOST_ATTRIBUTES = 2_000_000;
const MOST_ADDED_CHARACTERS = 50_000_000;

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

/** Refuses a page whose tree might not fit in memory. It parses nothing. */
export function checkSize(source: Source, tree: Tree): void {
  const { markup } = tree;
  if (markup.length <= MOST_TAGS) return;
  tree.derived(checkSize, () => {
    const spend = budget(source, MOST_TAGS, "tags");
    for (let at = markup.indexOf("<"); at >= 0; at = markup.indexOf("<", at + 1)) spend(1);
  });
}

/** Makes a function that reads elements' attributes, up to the limit. */
export function attributeReader(source: Source, tree: Tree): (slot: Slot) => Record<string, string> {
  const spend = budget(source, MOST_ATTRIBUTES, "attributes");
  const mayExceed = tree.markup.length > MOST_ATTRIBUTES;
  return (slot) => {
    const attributes = tree.attributes(slot);
    if (mayExceed) spend(Object.keys(attributes).length);
    return attributes;
  };
}

/** Counts what can outgrow the markup it comes from: a long `<base>` is in every link, an indent on every line. */
export const growthBudget = (source: Source): ((length: number) => void) =>
  budget(source, MOST_ADDED_CHARACTERS, "characters of addresses and indents");
