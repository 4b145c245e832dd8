import type { Node } from "../node.ts";
import { BLOCKS } from "../tags.ts";
import { type Visitor, walk } from "../walk.ts";
import { keepsLines, whiteSpaceOf } from "../white-space.ts";
import { open } from "./containers.ts";
import { writeLeaf } from "./leaves.ts";
import type { Ending, Output } from "./output.ts";
import { Style } from "./runs.ts";
import { startsNewWord } from "./style.ts";
import { writeTable } from "./table.ts";

/** Writes an element, and what is not dropped from it, as Markdown. */
export function write(root: Node, out: Output): void {
  const endings: (Ending | undefined)[] = [];
  const outerKeepsLines: boolean[] = [];
  /** The element that has ended, if no text has come since. */
  let justEnded: Node | undefined;
  const visitor: Visitor = {
    enter(node) {
      if (BLOCKS.has(node.name)) out.endBlock();
      else if (node.previous === justEnded && !(out.style & Style.Code) && startsNewWord(node)) out.inline.space();
      else if (node.isLink && justEnded?.isLink && out.options.links === false) out.inline.endWord();
      if (node.label !== undefined) out.paragraph(node.label, Style.Strong);
      const isWritten = node.name === "table" ? writeTable(node, out, visitor) : writeLeaf(node, out);
      if (isWritten) return false;
      endings.push(open(node, out));
      outerKeepsLines.push(out.keepsLines);
      const whiteSpace = whiteSpaceOf(node);
      if (whiteSpace) out.keepsLines = keepsLines(whiteSpace);
      return true;
    },
    text(text) {
      out.text(text);
      justEnded = undefined;
    },
    leave(node) {
      if (BLOCKS.has(node.name)) out.endBlock();
      endings.pop()?.();
      out.keepsLines = outerKeepsLines.pop() ?? false;
      justEnded = node;
    },
  };
  walk(root, visitor);
  out.endBlock();
}
