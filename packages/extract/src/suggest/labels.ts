import { type ChildNode, isTag, isText } from "domhandler";
import type { Box } from "../rows/outline.ts";
import type { Candidate } from "./read.ts";
import { COSTS, quoted, sharesWord, tagOf } from "./steps.ts";

const LABEL_TAGS = new Set(["dt", "th", "label"]);
const LEADING_LABEL = /^\s*(\p{L}[^\d:：\n]{0,30}[:：])/u;

const rawText = (node: ChildNode): string =>
  isText(node) ? node.data : isTag(node) ? node.children.map(rawText).join("") : "";

/** The XPath step to an element that may be a label, and how sure that is. */
function labelStep(box: Box | undefined, hint: string): Candidate | undefined {
  if (!box || box.size === 0 || box.size > 40 || box.last - box.index > 4 || box.links > 0) return undefined;
  const text = rawText(box.element)
    .replace(/[ \t\n]+/g, " ")
    .replace(/^ | $/g, "");
  const literal = quoted(text);
  if (!literal || /\d/.test(text) || !/\p{L}/u.test(text)) return undefined;
  const isMarked = LABEL_TAGS.has(box.tag) || /[:：]\s*$/.test(text) || /\blabel\b/.test(box.classes.words);
  const cost = sharesWord(hint, text) ? COSTS.named - 0.2 : isMarked ? COSTS.label : COSTS.plain - 0.3;
  return { selector: `${tagOf(box)}[normalize-space()=${literal}]`, cost };
}

/** XPath to an element by the label before it, or before its wrapper. `root` is `//` for a page, or `.//` for a row. */
export function byLabel(box: Box, root: string, hint: string): Candidate[] {
  const found: Candidate[] = [];
  let below = "";
  for (let at: Box | undefined = box, steps = 0; at?.parent && steps < 3; at = at.parent, steps++) {
    const before = at.parent.children.slice(Math.max(0, at.place - 3), at.place).findLast(({ size }) => size > 0);
    const label = labelStep(before, hint);
    if (label)
      found.push({
        selector: `${root}${label.selector}/following-sibling::${tagOf(at)}[1]${below}`,
        cost: label.cost + steps / 5,
      });
    below = `/${tagOf(at)}${below}`;
  }
  return found;
}

/** XPath to a piece of an element's own text: after a label's element, or after a label in the same text. */
export function textByLabel(box: Box, piece: ChildNode, root: string, hint: string): Candidate[] {
  const text = rawText(piece);
  const tidied = (path: string) =>
    `(normalize-space(${text.includes("\u00a0") ? `translate(${path},"\u00a0"," ")` : path}))`;
  const found: Candidate[] = [];
  const label = labelStep(
    box.children.find(({ element }) => element === piece.prev),
    hint,
  );
  if (label)
    found.push({ selector: tidied(`${root}${label.selector}/following-sibling::text()[1]`), cost: label.cost + 0.3 });
  const written = quoted(LEADING_LABEL.exec(text)?.[1] ?? "\n");
  if (written)
    found.push({
      selector: tidied(`substring-after(${root}${tagOf(box)}/text()[contains(.,${written})],${written})`),
      cost: COSTS.label + 0.5,
    });
  return found;
}
