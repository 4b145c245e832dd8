import { compileCss } from "../css/css.ts";
import { serialize } from "../parse/serialize.ts";
import { detach, type Source } from "../parse/source.ts";
import { attributeOf, isElement, type Match, type SelectOptions, type Tree, textOf, treeOf } from "../parse/tree.ts";
import { compileXPath } from "../xpath/xpath.ts";
import type { XPathOptions } from "./query.ts";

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
  /** An attribute of the first match. */
  attr(name: string): string | undefined;
  /** The attributes of the first match; empty unless it is an element. */
  readonly attributes: Record<string, string>;
  readonly length: number;
}

/** Finds matches, and may stop once it has `enough`. */
type Search = (enough: number) => readonly Match[];

class Matches implements Selection {
  readonly #tree: () => Tree;
  readonly #options: SelectOptions;
  #found: readonly Match[] | Search;
  #earliest: readonly Match[] | undefined;

  constructor(tree: () => Tree, options: SelectOptions, found: readonly Match[] | Search) {
    this.#tree = tree;
    this.#options = options;
    this.#found = found;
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
    const value = match === undefined ? undefined : read(this.#tree(), match);
    return value && detach(value);
  }

  css(selector: string): Selection {
    const query = compileCss(selector);
    const tree = this.#tree();
    const contexts = this.#matches;
    // With no context it reads nothing, yet a bad selector throws now.
    query(tree, [], this.#options);
    return new Matches(this.#tree, this.#options, (enough) => query(tree, contexts, this.#options, enough));
  }

  xpath(expression: string, options: XPathOptions = {}): Selection {
    const namespaces = { ...this.#options.namespaces, ...options.namespaces };
    const found = compileXPath(expression)(this.#tree(), this.#matches, { ...options, namespaces });
    return new Matches(this.#tree, this.#options, found);
  }

  get(): string | undefined {
    return this.#first(serialize);
  }

  getAll(): string[] {
    return this.#matches.map((match) => detach(serialize(this.#tree(), match)));
  }

  text(): string | undefined {
    return this.#first((tree, match) => textOf(tree, match).trim());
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
    for (const match of this.#matches) yield new Matches(this.#tree, this.#options, [match]);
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
  let tree: Tree | undefined;
  const lazyTree = () => (tree ??= treeOf(source, options));
  return new Matches(lazyTree, options, () => [lazyTree().root]);
}
