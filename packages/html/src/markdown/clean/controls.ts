import { classTest } from "../class-words.ts";
import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { findNear, textIn, walk } from "../walk.ts";

/** DokuWiki's `sectionedit3` marks content that can be edited, so a number after `section-edit` rules it out. */
const namesControl = classTest(
  /edit|viewcode/i,
  "edit-?(?:link|page|this|this-?page|section|button)s? section-edit(?!-?\\d) viewcode-link",
);
const namesPermalink = classTest(/anchor|link/i, "anchors? anchor(?:link|js) hash-link", "permalink headerlink");
const EDIT_ADDRESS = /[?&](?:ve)?action=edit|\/edit(?:[/?]|$)/;
/** The address of an "Edit this page" link to a site such as GitHub. */
const EDIT_SOURCE = /\/edit\/.{1,300}\.(?:mdx?|rst|adoc)$/;
/** Text made only of permalink signs. U+F0C1 is Font Awesome's link icon, and the arrow leads back from a footnote. */
const SIGN = /^(?:[\s¶#§🔗⚓↩\u200B\uF0C1]|\uFE0E|\uFE0F)+$/u;
const LONGEST_CONTROL = 40;

/** In a heading, a small part may be a permalink or an edit link. */
function isHeadingControl(node: Node, heading: Node): boolean {
  if (node.length >= heading.length) return false;
  const isNamed = namesPermalink(node.classes);
  if (node.name !== "a") return (isNamed || node.attributes["aria-hidden"] === "true") && SIGN.test(textIn(node));
  const { href = "" } = node.attributes;
  const text = textIn(node).trim();
  if (EDIT_ADDRESS.test(href) || /^\[?edit\]?$/i.test(text)) return !href.includes("redlink");
  const isSign = node.length <= 2 && !/[\p{L}\p{N}]/u.test(text);
  return (
    href.includes("#") && (isSign || (isNamed && node.length * 2 < heading.length) || /^(?:perma)?link\b/i.test(text))
  );
}

function isControl(node: Node): boolean {
  if (namesControl(node.classes) && !findNear(node, ({ name }) => name === "table" || HEADINGS.has(name))) return true;
  if (!node.isLink) return false;
  const { href = "" } = node.attributes;
  if (EDIT_SOURCE.test(href)) return true;
  return node.length <= 2 && (/headerlink/.test(node.classes) || (href.startsWith("#") && SIGN.test(textIn(node))));
}

/** Takes the brackets from around `[edit]`. */
function dropBrackets({ children }: Node): void {
  for (const [place, child] of children.entries()) {
    const [before, after] = [children[place - 1], children[place + 1]];
    if (typeof child === "string" || !child.dropped || typeof before !== "string" || typeof after !== "string")
      continue;
    if (!before.endsWith("[") || !after.startsWith("]")) continue;
    children[place - 1] = before.slice(0, -1);
    children[place + 1] = after.slice(1);
  }
}

/** Drops permalinks and edit links. Returns whether any heading had one, which is a sign of a manual. */
export function dropControls(root: Node): boolean {
  let inHeadings = false;
  let heading: Node | undefined;
  walk(root, {
    enter(node) {
      if (node.name === "pre") return false;
      if (!heading && HEADINGS.has(node.name)) heading = node;
      else if (node !== root && node.length <= LONGEST_CONTROL && node.isShallow) {
        node.dropped = isControl(node) || (heading !== undefined && isHeadingControl(node, heading));
        inHeadings ||= node.dropped && heading !== undefined;
      }
      // A heading's own words may link to the heading.
      if (heading && node.isLink && node.attributes.href?.startsWith("#")) node.name = "span";
      return !node.dropped;
    },
    leave(node) {
      if (node !== heading) return;
      dropBrackets(node);
      heading = undefined;
    },
  });
  return inHeadings;
}
