import { compileCss } from "../css/css.ts";
import { detach, type Source } from "../parse/source.ts";
import { isElement, type Match, type Tree, textOf, treeOf } from "../parse/tree.ts";
import { checked } from "../select/query.ts";
import { compileXPath } from "../xpath/xpath.ts";

/** One value to take from each page. */
export interface Field {
  /** CSS, or XPath if it starts with `/` or `(`. */
  selector: string;
  /** Takes every match, as an array. Default: false. */
  all?: boolean;
}

function fieldValue(tree: Tree, match: Match): string {
  const text = textOf(tree, match);
  return detach(isElement(match) ? text.trim() : text);
}

/**
 * Compiles selectors into a function from a page to a record. An element gives its trimmed text, and no match gives
 * `null`, or `[]` with `all`. A bad selector throws here, before any page is read.
 *
 * ```ts
 * const read = compileFields({ title: { selector: "h1" }, images: { selector: "//img/@src", all: true } });
 * read(page); // { title: "Kettle", images: ["/kettle.jpg"] }
 * ```
 */
export function compileFields(
  fields: Record<string, Field>,
): (source: Source) => Record<string, string | string[] | null> {
  const compiled = Object.entries(fields).map(([name, { selector, all }]) => {
    const query = checked(/^\s*[/(]/.test(selector) ? compileXPath(selector) : compileCss(selector));
    return { name, all, query };
  });
  return (source) => {
    if (compiled.length === 0) return {};
    const tree = treeOf(source);
    return Object.fromEntries(
      compiled.map(({ name, all, query }) => {
        const matches = query(tree, [tree.root], {}, all ? Infinity : 1);
        if (all) return [name, matches.map((match) => fieldValue(tree, match))];
        return [name, matches[0] === undefined ? null : fieldValue(tree, matches[0])];
      }),
    );
  };
}
