import type { Node } from "../node.ts";
import { codeBlock, codeIn, languageOf } from "./code.ts";
import { escapeAddress, escapeText } from "./escape.ts";
import { imageAddress } from "./images.ts";
import { tidy } from "./inline.ts";
import { formulaIn } from "./math.ts";
import type { Output } from "./output.ts";
import { Style } from "./runs.ts";

function writeImage(image: Node, out: Output): void {
  const written = imageAddress(image);
  const address = written && out.page.resolve(written);
  // A lazy image is often followed by a copy for browsers without scripts.
  if (!address || (address === out.lastImage && image.parent?.name === "noscript")) return;
  out.lastImage = address;
  const alt = escapeText(tidy(image.attributes.alt ?? "").trim());
  out.inline.add(`![${alt}](${escapeAddress(address)})`, (out.style & ~Style.Code) | Style.Markup);
}

function writeCheckbox({ attributes }: Node, { inline, blocks }: Output): void {
  if (attributes.type !== "checkbox" || !inline.isEmpty || !blocks.startsItem) return;
  inline.add(attributes.checked === undefined ? "[ ]" : "[x]", Style.Markup);
  inline.space();
}

function writeFormula(node: Node, out: Output): boolean {
  const formula = formulaIn(node);
  if (!formula) return false;
  if (formula.standsAlone && !out.line) {
    out.endBlock();
    out.blocks.write(codeBlock(formula.source, "math"));
  } else out.inline.text(formula.source, out.style | Style.Code);
  return true;
}

/** Writes an element that is written all at once, and tells whether it is one. */
export function writeLeaf(node: Node, out: Output): boolean {
  switch (node.name) {
    case "br":
      out.breakLine();
      return true;
    case "hr":
      if (!out.line) out.blocks.rule();
      return true;
    case "img":
      if (out.options.links === false) out.inline.endWord();
      else writeImage(node, out);
      return true;
    case "input":
      writeCheckbox(node, out);
      return true;
    case "pre":
      if (!out.line) out.blocks.write(codeBlock(codeIn(node), languageOf(node)));
      return !out.line;
    case "math":
    case "span":
    case "div":
      return writeFormula(node, out);
    default:
      return false;
  }
}
