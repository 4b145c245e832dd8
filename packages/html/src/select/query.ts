import { type Match, type Tree, treeOf } from "../parse/tree.ts";

/** What an XPath expression can refer to. */
export interface XPathOptions {
  /** Prefixes with their URIs, added to those given to `select`. Default: none. */
  namespaces?: Record<string, string>;
  /** The values of `$name`. Default: none. */
  variables?: Record<string, string | number | boolean>;
}

/** A compiled selector. It gives the matches of each context in turn, and may stop once it has `enough`. */
export type Query = (tree: Tree, contexts: readonly Match[], options: XPathOptions, enough?: number) => Match[];

/** Runs an action, and names the selector in any error. */
export function explained<T>(kind: string, selector: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new SyntaxError(`Invalid ${kind} "${selector}": ${(cause as Error).message}`, { cause });
  }
}

/** Tries a query on an empty page, since some mistakes, such as an unknown pseudo-class, show only when it runs. */
export function checked(query: Query): Query {
  const tree = treeOf({ body: "" });
  query(tree, [tree.root], {});
  return query;
}
