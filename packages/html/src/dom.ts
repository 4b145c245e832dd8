import type { Document, Element } from "domhandler";
import type { Source } from "./parse/source.ts";
import { type SelectOptions, treeOf } from "./parse/tree.ts";
import { innerTextOf } from "./select/inner-text.ts";

/** A page as domhandler nodes. They are shared with all who read the same source, so leave them unchanged. */
export interface Dom {
  /** Each node's `startIndex` is its place in document order. */
  root: Document;
  /** An element's text as a reader sees it, which is what a field gives for it. */
  innerText: (element: Element) => string;
}

/**
 * Gives the tree that `select` and fields query, for code that walks a whole page.
 *
 * ```ts
 * const { root, innerText } = domOf({ body: "<p>Tea" });
 * ```
 */
export function domOf(source: Source, options?: SelectOptions): Dom {
  const tree = treeOf(source, options);
  return { root: tree.nodes[0] as Document, innerText: (element) => innerTextOf(tree, element) };
}
