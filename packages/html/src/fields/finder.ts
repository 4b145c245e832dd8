import type { Slot } from "../parse/outline.ts";
import { decode, type Parser } from "../parse/source.ts";
import { isNode, type Match, type Tree, treeOf } from "../parse/tree.ts";
import { compileSelector, isXPath, parserFor } from "../select/selector.ts";
import { givesNumber } from "../xpath/xpath.ts";
import type { Page } from "./page.ts";
import { type Lookup, metaLookup, pathLookup } from "./structured.ts";
import type { Syntax } from "./syntax.ts";
import type { Value } from "./value.ts";

/** The part of a field that comes before its conversions. */
export interface Finder {
  /** Gives the values in a row, or without one in the page. It may stop once it has `enough`. */
  find: (page: Page, row: Value | undefined, enough: number) => Value[];
  /** Whether it reads the whole page and not the row, and so gives the same value for each of these rows. */
  readsWholePage: (page: Page, rows: Value[]) => boolean;
  parser: Parser | undefined;
}

const PAGE_TITLE = /^(?:(?:html )?title(?:::text)?|\/\/title(?:\/text\(\))?)$/i;

function isInSvg(tree: Tree, match: Match): boolean {
  let slot: Slot | undefined = isNode(match) && !tree.xml ? tree.slotOf(match) : undefined;
  while (slot && slot.tag?.name !== "svg") slot = slot.parent;
  return slot !== undefined;
}

function selectorFinder(selector: string, parser: Parser | undefined): Finder {
  const query = compileSelector(selector);
  const isTitle = PAGE_TITLE.test(selector);
  const isCss = !isXPath(selector);
  const isNumber = !isCss && givesNumber(selector);

  function inPage(tree: Tree, enough: number): Match[] {
    // Start at the document if possible. Making the root's node scans the whole page for repeated <html> tags.
    const matches = query(tree, [readsWholePage ? tree.node(tree.at(0) as Slot) : tree.root], {}, enough);
    if (!isTitle || !matches.some((match) => isInSvg(tree, match))) return matches;
    return query(tree, [tree.root], {}).filter((match) => !isInSvg(tree, match));
  }

  /** CSS gives the row itself only if nothing inside it matches, so that `div` in a `div.card` is an inner one. */
  function inRow(tree: Tree, row: Match, enough: number): Match[] {
    const matches = query(tree, [row], {}, isCss ? enough + 1 : enough);
    return isCss && matches.length > 1 && matches[0] === row ? matches.slice(1) : matches;
  }

  const readsWholePage = /^[\s(]*\//.test(selector) && !/\|\s*[^\s/]/.test(selector);
  return {
    readsWholePage: () => readsWholePage,
    parser,
    find({ source }, row, enough) {
      const within = row && "tree" in row && !readsWholePage ? row : undefined;
      const tree = within?.tree ?? treeOf(source, { parser });
      const matches = within ? inRow(tree, within.match, enough) : inPage(tree, enough);
      // A number that XPath has worked out is data, and not the page's text.
      return matches.map((match) => (isNumber ? { data: match } : { tree, match }));
    },
  };
}

/** If any row has such data of its own, each row gets only its own. If none has, all rows get the page's. */
function lookupFinder(find: Lookup, findOwn: Lookup, parser: Parser | undefined): Finder {
  return { find, parser, readsWholePage: (page, rows) => rows.every((row) => findOwn(page, row).length === 0) };
}

/** Compiles what a field selects. A bad selector throws here. */
export function compileFinder({ selector, structured, meta, conversions }: Syntax, chosen: Parser | undefined): Finder {
  const parser = chosen ?? parserFor(selector);
  if (selector && selector !== ".") return selectorFinder(selector, parser);
  if (structured) return lookupFinder(pathLookup(structured), pathLookup({ ...structured, path: [] }), parser);
  if (meta) return lookupFinder(metaLookup(meta), metaLookup(meta), parser);
  return {
    readsWholePage: () => false,
    parser,
    find({ source }, row) {
      if (row) return [row];
      if (conversions[0]?.name === "json")
        return source.captured?.map(({ text }) => ({ data: text })) ?? [{ data: decode(source) }];
      const tree = treeOf(source, { parser });
      return [{ tree, match: tree.root }];
    },
  };
}
