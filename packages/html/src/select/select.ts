import { compileCss } from "../css/css.ts";
import { serialize } from "../parse/serialize.ts";
import { detach, type Source } from "../parse/source.ts";
import { attributeOf, isElement, type Match, type SelectOptions, type Tree, textOf, treeOf } from "../parse/tree.ts";
import { compileXPath } from "../xpath/xpath.ts";
import { innerTextOf } from "./inner-text.ts";
import type { Query, XPathOptions } from "./query.ts";

/** Matches in a document. Iterating gives a selection for each one. */
export interface Selection extends Iterable<Selection> {
  /** Searches each match and its descendants. A selector may end in `::text` or `::attr(NAME)`. */
  css(selector: string): Selection;
  /** Evaluates XPath 1.0 from each match. `.//a` searches inside it, and `//a` the whole document. */
  xpath(expression: string, options?: XPathOptions): Selection;
  /** The first match: an element's markup, or the value of a text node, an attribute or an expression. */
  get(): string | undefined;
  /** Every match, as `get` gives it. */
  getAll(): string[];
  /** All the text in the first match, trimmed. */
  text(): string | undefined;
  /**
   * The first match's text as a reader sees it: no scripts, styles or hidden elements, single spaces, line feeds at
   * `<br>` and around blocks, and tabs between cells.
   */
  innerText(): string | undefined;
  /** Calls a function with a selection for each match, as in `page.css("li").map((item) => item.text())`. */
  map<T>(read: (match: Selection, index: number) => T): T[];
  /** An attribute of the first match. */
  attr(name: string): string | undefined;
  /** The attributes of the first match; empty unless it is an element. */
  readonly attributes: Record<string, string>;
  readonly length: number;
}

/** Finds matches, and may stop once it has `enough`. */
type Search = (enough: number) => readonly Match[];

/** What the selections from one call of `select` share. */
interface Scope {
  source: Source;
  options: SelectOptions;
  tree?: Tree;
}

/** What a selection stands for. */
interface Parts {
  source: Source;
  tree: Tree;
  matches: readonly Match[];
}

const treeIn = (scope: Scope): Tree => (scope.tree ??= treeOf(scope.source, scope.options));

class Matches implements Selection {
  readonly #scope: Scope;
  #found: readonly Match[] | Search;
  #earliest: readonly Match[] | undefined;

  constructor(scope: Scope, found: readonly Match[] | Search) {
    this.#scope = scope;
    this.#found = found;
  }

  static partsOf(selection: Matches): Parts {
    return { source: selection.#scope.source, tree: treeIn(selection.#scope), matches: selection.#matches };
  }

  get #matches(): readonly Match[] {
    if (typeof this.#found === "function") this.#found = this.#found(Infinity);
    return this.#found;
  }

  get #firstMatch(): Match | undefined {
    this.#earliest ??= typeof this.#found === "function" ? this.#found(1) : this.#found;
    return this.#earliest[0];
  }

  #first(read: (tree: Tree, match: Match) => string | undefined): string | undefined {
    const match = this.#firstMatch;
    const value = match === undefined ? undefined : read(treeIn(this.#scope), match);
    return value && detach(value);
  }

  #search(query: Query, options: XPathOptions): Selection {
    const tree = treeIn(this.#scope);
    const contexts = this.#matches;
    // With no context it reads nothing, yet a bad selector throws now.
    query(tree, [], options);
    return new Matches(this.#scope, (enough) => query(tree, contexts, options, enough));
  }

  css(selector: string): Selection {
    return this.#search(compileCss(selector), this.#scope.options);
  }

  xpath(expression: string, options: XPathOptions = {}): Selection {
    // The search runs later, and the caller may have changed its options by then.
    const namespaces = { ...this.#scope.options.namespaces, ...options.namespaces };
    return this.#search(compileXPath(expression), { namespaces, variables: { ...options.variables } });
  }

  get(): string | undefined {
    return this.#first(serialize);
  }

  getAll(): string[] {
    return this.#matches.map((match) => detach(serialize(treeIn(this.#scope), match)));
  }

  text(): string | undefined {
    return this.#first((tree, match) => textOf(tree, match).trim());
  }

  innerText(): string | undefined {
    return this.#first(innerTextOf);
  }

  map<T>(read: (match: Selection, index: number) => T): T[] {
    return Array.from(this, read);
  }

  attr(name: string): string | undefined {
    return this.#first(({ xml }, match) =>
      isElement(match) ? attributeOf(match, xml ? name : name.toLowerCase()) : undefined,
    );
  }

  get attributes(): Record<string, string> {
    const match = this.#firstMatch ?? "";
    const entries = isElement(match) ? Object.entries(match.attribs) : [];
    return Object.fromEntries(entries.map(([name, value]) => [name, detach(value)]));
  }

  get length(): number {
    return this.#matches.length;
  }

  *[Symbol.iterator](): Iterator<Selection> {
    for (const match of this.#matches) yield new Matches(this.#scope, [match]);
  }
}

/**
 * Queries a page with CSS and XPath. It is parsed only as far as the queries need, and once however often it is selected.
 *
 * ```ts
 * for (const product of select(page).css(".product")) {
 *   console.log(product.css("h2::text").get(), product.xpath(".//a/@href").getAll());
 * }
 * ```
 */
export function select(source: Source, options: SelectOptions = {}): Selection {
  const scope = { source, options };
  return new Matches(scope, () => [treeIn(scope).root]);
}

/** A selection of one match, in a tree that has been made already. */
export function selectionOf(source: Source, tree: Tree, match: Match): Selection {
  return new Matches({ source, options: {}, tree }, [match]);
}

/** The source, tree and matches behind a selection, for this package's own functions. */
export function partsOf(selection: Selection): Parts {
  if (!(selection instanceof Matches)) throw new TypeError("Expected a selection from select(), css() or xpath()");
  return Matches.partsOf(selection);
}
