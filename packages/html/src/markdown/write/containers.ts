import { detach } from "../../parse/source.ts";
import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { escapeAddress } from "./escape.ts";
import { openItem, openList } from "./lists.ts";
import type { Ending, Output } from "./output.ts";
import { Style } from "./runs.ts";
import { scriptSigns } from "./script.ts";
import { styleOf } from "./style.ts";

/** A heading with more text than this is one whose end tag is missing. */
const LONGEST_HEADING = 400;

function openStyle(style: Style, out: Output): Ending | undefined {
  const outer = out.style;
  // Markdown has no emphasis inside code, and a heading is strong already.
  if (outer & Style.Code || (style === Style.Strong && out.line === "heading")) return undefined;
  out.style |= style;
  return () => {
    out.style = outer;
  };
}

function openHeading(node: Node, out: Output): Ending {
  const level = Number(node.name[1]);
  out.line = "heading";
  return () => {
    out.line = undefined;
    const text = out.inline.words;
    const markdown = out.inline.take();
    if (!markdown) return;
    out.blocks.write(`${"#".repeat(level)} ${markdown.replace(/(^| )(#+)$/, "$1\\$2")}`);
    out.options.onHeading?.({ text: detach(text), level, anchor: node.anchor });
  };
}

function openBlock(node: Node, out: Output): Ending | undefined {
  const { name } = node;
  if (HEADINGS.has(name)) return node.length > LONGEST_HEADING ? undefined : openHeading(node, out);
  if (name === "ul" || name === "ol") return openList(node, out);
  if (name === "li") return openItem(node, out);
  if (name !== "blockquote") return undefined;
  out.blocks.open({ isQuote: true });
  return () => out.blocks.close();
}

function openScript(node: Node, out: Output): Ending | undefined {
  // A footnote's link has brackets already.
  if (node.linked > 0 && out.options.links !== false) return undefined;
  const [opening, closing] = scriptSigns(node, out.inline.ending) ?? [];
  if (!opening) return undefined;
  out.text(opening);
  return () => (closing ? out.text(closing) : out.inline.endWord());
}

function openLink({ attributes: { href } }: Node, out: Output): Ending | undefined {
  if (out.options.links === false) return undefined;
  const address = href === undefined ? undefined : out.page.resolve(href);
  if (!address) return undefined;
  out.inline.openLink(escapeAddress(address), out.style);
  return () => out.inline.closeLink();
}

/** Starts an element whose content is written piece by piece. */
export function open(node: Node, out: Output): Ending | undefined {
  const style = styleOf(node);
  if (style) return openStyle(style, out);
  switch (node.name) {
    case "a":
      return openLink(node, out);
    case "sup":
    case "sub":
      return openScript(node, out);
    case "q":
      out.text("“");
      return () => out.text("”");
    case "label":
    case "button":
      out.inline.space();
      return () => out.inline.space();
    default:
      return out.line ? undefined : openBlock(node, out);
  }
}
