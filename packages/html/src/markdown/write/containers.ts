import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { escapeAddress } from "./escape.ts";
import type { Output } from "./output.ts";
import { Style } from "./runs.ts";
import { styleOf } from "./style.ts";

/** What to do when an element ends. */
export type Ending = () => void;

/** A heading with more text than this is one whose end tag is missing. */
const LONGEST_HEADING = 400;

const numberIn = (value = "", fallback = 1): number => (/^\d{1,8}$/.test(value) ? Number(value) : fallback);

function openStyle(style: Style, out: Output): Ending | undefined {
  const outer = out.style;
  // Markdown has no emphasis inside code, and a heading is strong already.
  if (outer & Style.Code || (style === Style.Strong && out.line === "heading")) return undefined;
  out.style |= style;
  return () => {
    out.style = outer;
  };
}

function openHeading({ name }: Node, out: Output): Ending {
  out.line = "heading";
  return () => {
    out.line = undefined;
    const text = out.inline.take();
    if (text) out.blocks.write(`${"#".repeat(Number(name[1]))} ${text.replace(/(^| )(#+)$/, "$1\\$2")}`);
  };
}

function openList({ name, attributes, parent }: Node, out: Output): Ending {
  const outer = out.number;
  out.number = name === "ol" ? numberIn(attributes.start) : undefined;
  if (parent?.name !== "li") out.blocks.setApart();
  return () => {
    out.number = outer;
  };
}

function openItem({ attributes }: Node, out: Output): Ending {
  const number = out.number === undefined ? undefined : numberIn(attributes.value, out.number);
  if (number !== undefined) out.number = number + 1;
  const marker = number === undefined ? "- " : `${number}. `;
  out.blocks.open(marker, " ".repeat(marker.length));
  return () => out.blocks.close();
}

function openBlock(node: Node, out: Output): Ending | undefined {
  const { name } = node;
  if (HEADINGS.has(name)) return node.length > LONGEST_HEADING ? undefined : openHeading(node, out);
  if (name === "ul" || name === "ol") return openList(node, out);
  if (name === "li") return openItem(node, out);
  if (name !== "blockquote") return undefined;
  out.blocks.open("> ", "> ");
  return () => out.blocks.close();
}

function openLink({ attributes: { href } }: Node, out: Output): Ending | undefined {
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
      // Without a sign, ten to the sixth would read as 106.
      if (node.linked === 0 && /^[-−+]?\d+$|^[a-z]$/.test(String(node.children[0]))) out.text("^");
      return undefined;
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
