// What @crawl/link-extractor and @crawl/audit build on.
import { compileCss } from "./css/css.ts";
import { LinkCollector, type LinkElement, type Wants } from "./extract/link-collector.ts";
import { type Resolve, resolver } from "./extract/resolve.ts";
import type { Slot } from "./parse/outline.ts";
import { charsetOf, type Source } from "./parse/source.ts";
import { isElement, type Tree, treeOf, unlimitedTreeOf } from "./parse/tree.ts";
import { checked } from "./select/query.ts";
import { compileXPath } from "./xpath/xpath.ts";

export { type Visitor, walk } from "./extract/walk.ts";

/** Finds a page's link elements, and how to resolve their values. */
export type LinkScanner = (source: Source) => { elements: LinkElement[]; resolve: Resolve };

/** What to look for, and where. */
export interface ScanOptions {
  /** Rules elements out by name, before their attributes are read for `wants`. Default: none is ruled out. */
  tags?: (tag: string) => boolean;
  wants: Wants;
  /** Looks only in what these select. Default, if there are no `xpaths` either: the whole page. */
  css?: readonly string[];
  xpaths?: readonly string[];
}

function baseOf(tree: Tree): string | undefined {
  if (!tree.mayHave("base")) return undefined;
  for (let slot = tree.at(0); slot; slot = tree.at(slot.index + 1)) {
    const href = slot.tag?.name === "base" ? tree.element(slot).attribs.href : undefined;
    if (href !== undefined) return href;
  }
  return undefined;
}

/**
 * How a browser resolves links on a page, given its `<base>` and its charset. It parses no further than the `<base>`,
 * and not at all if the page has none.
 *
 * ```ts
 * linkResolver(page)("../next")?.href;
 * ```
 */
export function linkResolver(source: Source): Resolve {
  return resolver(source.url, baseOf(unlimitedTreeOf(source)), charsetOf(source));
}

/** Makes a scanner, which shares its pass over a page with any selectors. A bad selector throws here. */
export function linkScanner({ tags = () => true, wants, css = [], xpaths = [] }: ScanOptions): LinkScanner {
  const regions = [...xpaths.map(compileXPath), ...css.map(compileCss)].map(checked);
  return (source) => {
    const tree = regions.length === 0 ? unlimitedTreeOf(source) : treeOf(source);
    const collector = new LinkCollector(tree, tags, wants);
    if (regions.length === 0) collector.collect([tree.at(0) as Slot]);
    for (const query of regions) {
      const elements = query(tree, [tree.root], {}).filter(isElement);
      collector.collect(elements.map((element) => tree.slotOf(element)));
    }
    return { elements: [...collector.found.values()], resolve: linkResolver(source) };
  };
}
