import { classTest } from "../class-words.ts";
import type { Node } from "../node.ts";
import { findNear, textIn, walk } from "../walk.ts";
import { keepsLines, whiteSpaceOf } from "../white-space.ts";

const GUTTER =
  /(?<![a-z])line[-_]?n(?:os?(?![a-z])|odiv|um)|(?<!no-?)gutter(?![s-])|blob-num|ln-numbers|(?:^|\s)lnt?(?:\s|$)/i;
const UNSELECTABLE = /user-select\s*:\s*none/;
const CODE_CELL = /(?:^|[\s-])code(?:$|[\s-])/;
const namesCodeControl = classTest(
  /copy|clipboard|toolbar/i,
  "copy-?(?:btn|button|code|icon) (?:btn|button|code)-?copy",
  "clipboard toolbar",
);
/** `copy` alone is not enough to mark a copy button: it also means text, as in `body-copy`. */
const namesCopy = classTest(/copy/i, "copy");
const LONGEST_CONTROL = 40;
/** Text with a longer line than this is meant to wrap. */
const LONGEST_LINE = 120;

const isCode = ({ name }: Node): boolean => name === "pre" || name === "code";
const hasCode = (node: Node): boolean => findNear(node, isCode) !== undefined;
const isCodeCell = (node: Node): boolean => node.name === "td" && CODE_CELL.test(node.classes);

/** Whether one of its first siblings passes a test. */
function isBeside(node: Node, test: (sibling: Node) => boolean): boolean {
  const siblings = node.parent?.children.slice(0, 12) ?? [];
  return siblings.some((sibling) => typeof sibling === "object" && sibling !== node && test(sibling));
}

/** Whether it is a copy button or the like. In code, a `<span class="copy">` is a highlighted word. */
function isCodeControl(node: Node, inCode: boolean): boolean {
  if (node.length > LONGEST_CONTROL || (inCode && node.name === "span")) return false;
  if (inCode && node.name === "button") return true;
  const { classes } = node;
  const mayCopy = node.isShallow && (node.attributes.role === "button" || namesCopy(classes));
  const isNamed =
    classes === "lang" ||
    namesCodeControl(classes) ||
    (mayCopy &&
      ((inCode && namesCopy(classes)) || /^\s*(?:[ck]op[iy]|复制|コピー)\S*(?: \S+){0,2}\s*$/i.test(textIn(node))));
  return isNamed && !hasCode(node) && (inCode || isBeside(node, hasCode));
}

/**
 * Whether an element may be a gutter, the column of line numbers. The code itself may also have a class such as
 * `line-numbers`.
 */
function mayBeGutter(node: Node, inCode: boolean): boolean {
  const isNamed = GUTTER.test(node.classes) || (inCode && UNSELECTABLE.test(node.attributes.style ?? ""));
  if (isNamed && inCode && node.name !== "code") return true;
  if (node.name !== "td") return isNamed && !hasCode(node) && isBeside(node, hasCode);
  if (isNamed) return isBeside(node, (cell) => isCodeCell(cell) || hasCode(cell));
  const row = node.parent as Node;
  const isOnlyRow = node.code > 0 && row.length === row.parent?.length && node.first === row.first + 1;
  return isOnlyRow && isBeside(node, ({ code }) => code > 0);
}

/** Whether it is plain text whose indents or columns carry meaning, as a listing's or a receipt's do. */
function isLaidOutWithSpaces({ children }: Node): boolean {
  const [text] = children;
  if (children.length !== 1 || typeof text !== "string") return false;
  const lines = text.split("\n").filter((line) => /\S/.test(line));
  if (lines.length < 2 || lines.some((line) => line.length > LONGEST_LINE)) return false;
  const indents = lines.map((line) => line.search(/\S/));
  return indents.some((indent) => Math.abs(indent - (indents[0] as number)) > 1) || /\S {3}|\t/.test(text.trim());
}

/** Whether it is shown as a code block, though it is no `<pre>`. */
function isBlockOfCode(node: Node): boolean {
  const whiteSpace = node.name === "code" || node.name === "div" || node.name === "p" ? whiteSpaceOf(node) : undefined;
  const keepsSpaces = whiteSpace !== undefined && whiteSpace !== "pre-line" && keepsLines(whiteSpace);
  const isMarked =
    node.name === "code"
      ? keepsSpaces || /(?:^|\s)(?:language-|hljs)/.test(node.classes)
      : keepsSpaces &&
        ((whiteSpace === "pre" && node.name === "div" && !!node.attributes.style) || isLaidOutWithSpaces(node));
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
      else if (isCodeControl(node, inCode)) node.dropped = true;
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
