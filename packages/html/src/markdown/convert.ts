import { linkResolver } from "../links.ts";
import type { Slot } from "../parse/outline.ts";
import { detach, type Source } from "../parse/source.ts";
import { isNode, type Match, type Tree, textOf } from "../parse/tree.ts";
import { cleanUp } from "./clean/clean.ts";
import { placeStreamed } from "./clean/streamed.ts";
import { factsOf } from "./content/facts.ts";
import { keepMainContent } from "./content/main.ts";
import { copyOf } from "./copy.ts";
import { checkSize, growthBudget, limitedOrigin } from "./limits.ts";
import { measure } from "./measure.ts";
import type { Node, Origin } from "./node.ts";
import { Output, type Page, type WriteOptions } from "./write/output.ts";
import { write } from "./write/writer.ts";

const NO_SLOTS: ReadonlySet<Slot> = new Set();
/** No server accepts a longer one. */
const LONGEST_ADDRESS = 65_536;
const NOT_A_PLACE = /^(?:javascript|vbscript|data|blob|about):/i;

function pageOf(source: Source, tree: Tree): Page {
  const resolve = tree.derived(linkResolver, () => linkResolver(source));
  const spend = growthBudget(source);
  return {
    spend,
    resolve(value) {
      if (value.length > LONGEST_ADDRESS) return undefined;
      // A page without a URL keeps its relative links as they are.
      const address = resolve(value)?.href ?? (source.url || value.includes(":") ? "" : value.trim());
      spend(address.length);
      return address === "" || NOT_A_PLACE.test(address) ? undefined : address;
    },
  };
}

function measuredCopy(origin: Origin, slot: Slot, excluded: ReadonlySet<Slot>): Node {
  const { tree } = origin;
  const root = copyOf(origin, slot, excluded);
  if (tree.derived(placeStreamed, () => tree.mayHave("template"))) placeStreamed(root);
  measure(root);
  return root;
}

/** The page's main content as Markdown. */
export function mainMarkdownOf(source: Source, tree: Tree, excluded: ReadonlySet<Slot>, options: WriteOptions): string {
  const root = measuredCopy(limitedOrigin(source, tree), tree.at(0) as Slot, excluded);
  keepMainContent(root, factsOf(tree, source.url));
  const out = new Output(pageOf(source, tree), options);
  write(root, out);
  return detach(out.blocks.toString());
}

/** All that a reader sees in the matches, as Markdown. A match inside the one before it is not written again. */
export function markdownOf(
  source: Source,
  tree: Tree,
  matches: readonly Match[],
  excluded = NO_SLOTS,
  options: WriteOptions = {},
): string {
  checkSize(source, tree);
  const out = new Output(pageOf(source, tree), options);
  const origin = limitedOrigin(source, tree);
  let written: Slot | undefined;
  for (const match of matches) {
    if (!isNode(match) || "data" in match) {
      out.paragraph(textOf(tree, match));
      continue;
    }
    const slot = tree.slotOf(match);
    if (excluded.has(slot) || (written && slot.index >= written.index && slot.index <= written.last)) continue;
    const root = measuredCopy(origin, slot, excluded);
    cleanUp(root);
    write(root, out);
    written = slot;
  }
  return detach(out.blocks.toString());
}
