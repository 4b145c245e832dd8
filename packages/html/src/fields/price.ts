import type { Element } from "domhandler";
import type { Slot } from "../parse/outline.ts";
import type { Tree } from "../parse/tree.ts";
import { innerTextOf } from "../select/inner-text.ts";

/** Private characters that stand for the start of a `<sup>` and of an `<ins>`. */
const [RAISED, INSERTED] = ["\uE000", "\uE001"];
const MARKS = new Map([
  ["sup", RAISED],
  ["ins", INSERTED],
]);
const STRUCK = new Set(["del", "s", "strike"]);
/** A whole class name, so that `no-strike` and Tailwind's `hover:line-through` do not count. */
const STRUCK_CLASS =
  /(?:^|\s)(?!not?-)(?:[\w-]*[-_])?(?:line-?through|strike(?:-?(?:through|out))?|striked|struck|crossed(?:-?out)?|(?:old|was|compare(?:-at)?)[-_]*price|price[-_]*(?:old|was|compare))(?:[-_]+(?:price|text))?(?!\S)/i;

function isStruck(tree: Tree, slot: Slot): boolean {
  if (STRUCK.has(slot.tag?.name ?? "")) return true;
  // The markup rules most elements out, before a node is made for them.
  if (!/through|str[iu]|crossed|old|was|compare/i.test(tree.markup.slice(slot.start, slot.end))) return false;
  const { class: classes = "", style = "" } = tree.element(slot).attribs;
  return STRUCK_CLASS.test(classes.slice(0, 1000)) || /line-through/i.test(style);
}

const hasDigit = (text: string): boolean => /\p{Nd}/u.test(text);
const markOf = ({ tag }: Slot): string => MARKS.get(tag?.name ?? "") ?? "";

/** An element's text, for reading a number. Beside an old price that is struck out, it is only the new one. */
export function priceText(tree: Tree, element: Element): string {
  const standing = innerTextOf(tree, element, (slot) => (isStruck(tree, slot) ? null : markOf(slot)));
  // Shops repeat the old price in words for screen readers, before the new one.
  const inserted = standing.slice(standing.indexOf(INSERTED) + 1);
  const text = [inserted, standing].find(hasDigit) ?? innerTextOf(tree, element, markOf);
  return (
    text
      // Raised cents would otherwise join the digits before them: $12<sup>99</sup>.
      .replace(/(?<=\d)[.,]? ?\uE000 ?(?=\d\d(?!\d))/g, "٫")
      .replace(/\uE000(?=\d)/g, "\n")
      .replace(/[\uE000\uE001]/g, "")
  );
}
