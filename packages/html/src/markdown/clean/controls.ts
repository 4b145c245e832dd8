import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { findNear, outermost, textIn, walk } from "../walk.ts";

const EDIT_CLASS = /editsection|edit-?(?:link|page|this|section|button)|section-?edit/i;
const EDIT_ADDRESS = /[?&](?:ve)?action=edit|\/edit(?:[/?]|$)/;
const CODE_TOOL = /copy(?!right)|clipboard|toolbar|^lang$/i;
const GUTTER = /line[-_]?n(?:o|um)|gutter|blob-num|ln-numbers|(?:^|\s)lnt?(?:\s|$)/i;
const CODE_CELL = /(?:^|[\s-])code(?:$|[\s-])/;
const LONGEST_CONTROL = 40;

const isCode = ({ name }: Node): boolean => name === "pre" || name === "code";
const isSign = (link: Node): boolean => link.length <= 2 && !/[\p{L}\p{N}]/u.test(textIn(link));

/** A link in a heading may be a permalink's sign, an edit link, or the heading's own words linking to themselves. */
function cleanHeading(heading: Node): void {
  for (const link of outermost(heading, ({ name }) => name === "a")) {
    const { href = "" } = link.attributes;
    const isAside = link.length < heading.length && link.length <= LONGEST_CONTROL;
    const isPermalink = href.includes("#") && (isSign(link) || (isAside && /anchor|permalink/i.test(link.classes)));
    if (isPermalink || (isAside && EDIT_ADDRESS.test(href))) link.dropped = true;
    else if (href.startsWith("#")) link.name = "span";
  }
}

function isControl(node: Node, classes: string): boolean {
  if (node.length > LONGEST_CONTROL) return false;
  if (EDIT_CLASS.test(classes) || (node.length <= 2 && /headerlink|permalink|hash-link/.test(classes))) return true;
  return CODE_TOOL.test(classes) && !findNear(node, isCode) && !!node.parent && !!findNear(node.parent, isCode);
}

/** A table of line numbers and code is a code block, even if it has no `<pre>`. */
function markCodeTable(gutter: Node): void {
  const row = gutter.parent;
  const table = row?.parent?.name === "table" ? row.parent : row?.parent?.parent;
  if (!row || table?.name !== "table" || findNear(row, ({ name }) => name === "pre")) return;
  if (findNear(row, (cell) => CODE_CELL.test(cell.classes))) table.name = "pre";
}

/** Drops what serves a mouse rather than a reader: permalinks, edit links, copy buttons and line numbers. */
export function dropControls(root: Node): void {
  for (const heading of outermost(root, ({ name }) => HEADINGS.has(name))) cleanHeading(heading);
  // Classes such as `line-numbers` are put on the code too, so a gutter must also hold nothing but numbers.
  const suspects: Node[] = [];
  walk(root, {
    enter(node) {
      const classes = node.attributes.class;
      if (classes === undefined || node === root) return true;
      if (isControl(node, classes)) node.dropped = true;
      else if (GUTTER.test(classes) && !/(?:^|\s)(?:line-numbers|no-gutters?)(?:\s|$)/.test(classes))
        suspects.push(node);
      return !node.dropped;
    },
    text(text) {
      if (suspects.length > 0 && /[^\d\s.:|]/.test(text)) suspects.length = 0;
    },
    leave(node) {
      if (suspects.at(-1) !== node) return;
      suspects.pop();
      node.dropped = node.length > 0 || node.name === "td";
      if (node.name === "td") markCodeTable(node);
    },
  });
}
