import { compileCss } from "../css/css.ts";
import { linkResolver } from "../links.ts";
import type { Slot } from "../parse/outline.ts";
import { detach, nameOf, type Source } from "../parse/source.ts";
import { isNode, type Match, type Tree, textOf } from "../parse/tree.ts";
import { cleanUp } from "./clean/clean.ts";
import { placeStreamed } from "./clean/streamed.ts";
import { keepMainContent } from "./content/main.ts";
import { measure } from "./measure.ts";
import { copyOf, type Node } from "./node.ts";
import { type Page, Writer } from "./write/writer.ts";

/** With these limits, converting a page fits in a heap of 1 GB. */
const MOST_TAGS = 1_000_000;
const MOST_ADDED_CHARACTERS = 50_000_000;
const NO_SLOTS: ReadonlySet<Slot> = new Set();
const NOT_A_PLACE = /^(?:javascript|vbscript|data|blob|about):/i;

function tooLarge(source: Source, what: string): RangeError {
  return new RangeError(`Cannot convert ${nameOf(source)} to Markdown: ${what}, which is the limit`);
}

function hasTooManyTags({ markup }: Tree): boolean {
  if (markup.length <= MOST_TAGS) return false;
  const tags = /<[a-z!?/]/gi;
  let count = 0;
  while (count <= MOST_TAGS && tags.test(markup)) count++;
  return count > MOST_TAGS;
}

/** Refuses a page whose tree might not fit in memory. It parses nothing. */
export function checkSize(source: Source, tree: Tree): void {
  if (!tree.derived(checkSize, () => hasTooManyTags(tree))) return;
  throw tooLarge(source, `it has more than ${MOST_TAGS.toLocaleString("en")} tags`);
}

function pageOf(source: Source, tree: Tree): Page {
  const resolve = tree.derived(linkResolver, () => linkResolver(source));
  let left = MOST_ADDED_CHARACTERS;
  const spend = (length: number) => {
    left -= length;
    if (left >= 0) return;
    const limit = MOST_ADDED_CHARACTERS.toLocaleString("en");
    throw tooLarge(source, `its addresses and indents take more than ${limit} characters`);
  };
  return {
    spend,
    resolve(value) {
      // A page without a URL keeps its relative links as they are.
      const address = resolve(value)?.href ?? (source.url || value.includes(":") ? "" : value.trim());
      spend(address.length);
      return address === "" || NOT_A_PLACE.test(address) ? undefined : address;
    },
  };
}

function measuredCopy(tree: Tree, slot: Slot, excluded: ReadonlySet<Slot>): Node {
  const root = copyOf(tree, slot, excluded);
  if (root.name === "code" && slot.parent?.tag?.name === "pre") root.name = "pre";
  if (tree.derived(placeStreamed, () => tree.mayHave("template"))) placeStreamed(root);
  measure(root);
  return root;
}

function titleOf(tree: Tree): string {
  const [title] = compileCss("title")(tree, [tree.root], {}, 1);
  return title ? textOf(tree, title) : "";
}

/** The page's main content as Markdown. */
export function mainMarkdownOf(source: Source, tree: Tree, excluded = NO_SLOTS): string {
  checkSize(source, tree);
  const root = measuredCopy(tree, tree.at(0) as Slot, excluded);
  keepMainContent(root, { url: source.url, title: titleOf(tree), markup: tree.markup });
  const writer = new Writer(pageOf(source, tree));
  writer.write(root);
  return detach(writer.toString());
}

/** All that a reader sees in the matches, as Markdown. A match inside the one before it is not written again. */
export function markdownOf(source: Source, tree: Tree, matches: readonly Match[], excluded = NO_SLOTS): string {
  checkSize(source, tree);
  const writer = new Writer(pageOf(source, tree));
  let written: Slot | undefined;
  for (const match of matches) {
    if (!isNode(match) || "data" in match) {
      writer.paragraph(textOf(tree, match));
      continue;
    }
    const slot = tree.slotOf(match);
    if (excluded.has(slot) || (written && slot.index >= written.index && slot.index <= written.last)) continue;
    const root = measuredCopy(tree, slot, excluded);
    cleanUp(root);
    writer.write(root);
    written = slot;
  }
  return detach(writer.toString());
}
