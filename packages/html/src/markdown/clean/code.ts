import type { Node } from "../node.ts";
import { findNear, textIn, walk } from "../walk.ts";

const GUTTER = /line[-_]?n(?:o|um)|gutter|blob-num|ln-numbers|(?:^|\s)lnt?(?:\s|$)/i;
const UNSELECTABLE = /user-select\s*:\s*none/;
const CODE_CELL = /(?:^|[\s-])code(?:$|[\s-])/;
const TOOL = /copy(?!right)|clipboard|toolbar|^lang$/i;
const PREFORMATTED = /white-space\s*:\s*pre\s*(?:;|!|$)/;
const LONGEST_TOOL = 40;

const isCode = ({ name }: Node): boolean => name === "pre" || name === "code";
const hasCode = (node: Node): boolean => findNear(node, isCode) !== undefined;
const isCodeCell = (node: Node): boolean => node.name === "td" && CODE_CELL.test(node.classes);

/** Whether one of its first siblings passes a test. */
function isBeside(node: Node, test: (sibling: Node) => boolean): boolean {
  const siblings = node.parent?.children.slice(0, 12) ?? [];
  return siblings.some((sibling) => typeof sibling === "object" && sibling !== node && test(sibling));
}

/** Whether it is a copy button or the like. In code, a `<span class="copy">` is a highlighted word. */
function isTool(node: Node, inCode: boolean): boolean {
  if (node.length > LONGEST_TOOL || (inCode && node.name === "span")) return false;
  if (inCode && node.name === "button") return true;
  const isNamed =
    TOOL.test(node.classes) || (node.attributes.role === "button" && node.isShallow && /copy/i.test(textIn(node)));
  return isNamed && !hasCode(node) && (inCode || isBeside(node, hasCode));
}

/** Whether it is where line numbers would be. The code itself may have a class such as `line-numbers`. */
function mayBeGutter(node: Node, inCode: boolean): boolean {
  const isNamed = GUTTER.test(node.classes) || (inCode && UNSELECTABLE.test(node.attributes.style ?? ""));
  if (isNamed && inCode && node.name !== "code") return true;
  if (node.name !== "td") return isNamed && !hasCode(node) && isBeside(node, hasCode);
  if (isNamed) return isBeside(node, (cell) => isCodeCell(cell) || hasCode(cell));
  const row = node.parent as Node;
  const isOnlyRow = node.code > 0 && row.length === row.parent?.length && node.first === row.first + 1;
  return isOnlyRow && isBeside(node, ({ code }) => code > 0);
}

/** Whether it is shown as a code block, though it is no `<pre>`. */
function isBlockOfCode(node: Node): boolean {
  const isMarked =
    (node.name === "code" && /(?:^|\s)(?:language-|hljs)/.test(node.classes)) ||
    ((node.name === "code" || node.name === "div") && PREFORMATTED.test(node.attributes.style ?? ""));
  if (!isMarked || node.code > 0) return node.name === "xmp" || node.name === "listing";
  const breaks = (child: Node | string) => (typeof child === "string" ? child.includes("\n") : child.name === "br");
  return node.children.some(breaks) || (node.name === "div" && node.children.some((child) => (child as Node).isBlock));
}

/** A table of line numbers and code is a code block, even if it has no `<pre>`. */
function markCodeTable(gutter: Node): void {
  const row = gutter.parent as Node;
  const table = row.parent?.name === "table" ? row.parent : row.parent?.parent;
  if (table?.name === "table" && row.code === 0 && isBeside(gutter, isCodeCell)) table.name = "pre";
}

/** Makes every code block a `<pre>`, and drops its line numbers and copy buttons. */
export function cleanCode(root: Node): void {
  let block: Node | undefined;
  /** The open elements that may be gutters, and have held nothing but numbers so far. */
  const suspects: Node[] = [];
  walk(root, {
    enter(node) {
      const inCode = block !== undefined;
      if (!inCode && (node.name === "pre" || isBlockOfCode(node))) {
        node.name = "pre";
        block = node;
      } else if (node === root) return true;
      else if (isTool(node, inCode)) node.dropped = true;
      else if (mayBeGutter(node, inCode)) suspects.push(node);
      return !node.dropped;
    },
    text(text) {
      if (suspects.length > 0 && /[^\d\s.:|]/.test(text)) suspects.length = 0;
    },
    leave(node) {
      if (node === block) block = undefined;
      if (suspects.at(-1) !== node) return;
      suspects.pop();
      node.dropped = node.length > 0 || node.name === "td";
      if (node.name === "td" && !block) markCodeTable(node);
    },
  });
}
