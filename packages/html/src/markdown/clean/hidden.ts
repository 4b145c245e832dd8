import { classTest } from "../class-words.ts";
import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { findNear, walk } from "../walk.ts";
import { isOtherSample, splitSamples } from "./samples.ts";
import { isStreamed } from "./streamed.ts";

const HIDING_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const HIDING_CLASS =
  /(?:^|\s)(?:hidden|hide|d-none|sr-only|visually-?hidden|screen-reader-text|element-invisible)(?:\s|$)/;
/** As in `hidden md:block` and `d-none d-md-block`, which hide an element on small screens only. */
const SHOWING_CLASS = /(?::|d-\w\w-)(?:block|flex|grid|inline|table)/;
const PANEL = /accordion|collaps|spoiler|faq|answer|read-?more|(?:^|[\s_-])(?:tabs?|tabpanel|pane|panel)(?:$|[\s_-])/i;
const namesMenuButton = classTest(
  /menu|nav|copy|dropdown/i,
  "[a-z]*nav navbar copy copyb(?:utto|t)n",
  "menu navigat dropdown",
);
const ICON_FONT = /(?:^|\s)material-(?:icons|symbols)(?:-(?:outlined|round|rounded|sharp|two-tone|extended))?(?:\s|$)/;
const OPENERS = ["aria-controls", "data-target", "data-bs-target"];

function isHidden(node: Node): boolean {
  const { hidden, style, class: classes } = node.attributes;
  if (hidden !== undefined) return hidden !== "until-found";
  if (node.name === "noscript" || (node.name === "dialog" && node.attributes.open === undefined)) return true;
  if (style !== undefined && HIDING_STYLE.test(style)) return true;
  if (classes !== undefined && HIDING_CLASS.test(classes)) return !SHOWING_CLASS.test(classes) && node.name !== "h1";
  return false;
}

/** Returns the button that an element is or wholly consists of. Such a button may open the element after it. */
function togglerIn(node: Node): Node | undefined {
  const isToggler = ({ name, attributes, length }: Node) =>
    length === node.length && (name === "button" || (attributes["aria-expanded"] ?? attributes.onclick) !== undefined);
  return node.length > 0 && node.isShallow ? findNear(node, isToggler) : undefined;
}

/** The button just before a hidden text, as in an accordion that is built with no roles or ids. */
function openerOf(node: Node): Node | undefined {
  if (node.length === 0 || node.isMostlyLinks || findNear(node, ({ name }) => name === "input")) return undefined;
  return node.previous && togglerIn(node.previous);
}

/** Whether a hidden element is one that a reader can open, as the panels of tabs and accordions are. */
function isPanel(node: Node, opened: () => ReadonlySet<string>): boolean {
  const { id = "", role } = node.attributes;
  if (node.label !== undefined || isStreamed(node)) return true;
  if (node.name === "dialog" || node.name === "noscript" || role === "dialog" || role === "menu") return false;
  const opener = openerOf(node);
  if (opener?.name === "button" && !namesMenuButton(opener.classes)) opener.dropped = false;
  if (opener) return true;
  if (role === "tabpanel" || role === "region" || node.name === "dd" || (id !== "" && opened().has(id))) return true;
  return PANEL.test(`${node.classes} ${id} ${node.parent ? node.parent.classes : ""}`);
}

/**
 * Whether a button is the title of a panel that it opens, and so is content. Other buttons, such as "Copy", are not.
 */
function isTitle(button: Node): boolean {
  const { parent, attributes } = button;
  if (attributes["aria-haspopup"] !== undefined || namesMenuButton(button.classes)) return false;
  if (attributes.role === "tab" || (attributes["aria-controls"] ?? attributes["aria-expanded"]) !== undefined)
    return true;
  if (parent && (HEADINGS.has(parent.name) || parent.name === "dt") && parent.length === button.length) return true;
  return PANEL.test(`${button.classes} ${parent ? parent.classes : ""}`) || attributes["data-toggle"] === "collapse";
}

/**
 * Whether an element has no text for a reader: a template, a plain button, KaTeX's visual copy, or an icon font's
 * ligature.
 */
function isNonContent(node: Node): boolean {
  const { name, attributes } = node;
  if (name === "template") return attributes.shadowrootmode === undefined;
  if (name === "button") return !isTitle(node) && !findNear(node, (inner) => inner.name === "img");
  return attributes.class === "katex-html" || ICON_FONT.test(node.classes);
}

/** The ids of the elements that a control on the page opens. */
function openedIds(root: Node): Set<string> {
  const ids = new Set<string>();
  walk(root, {
    leave({ attributes }) {
      for (const name of OPENERS) for (const id of attributes[name]?.split(" ") ?? []) ids.add(id.replace("#", ""));
      if (attributes.href?.startsWith("#")) ids.add(attributes.href.slice(1));
    },
  });
  return ids;
}

/** Drops what a reader cannot see or open, and gives the hidden code that it keeps. The root must have been measured. */
export function dropHidden(root: Node): Set<Node> {
  let opened: Set<string> | undefined;
  const hidden: Node[] = [];
  walk(root, {
    enter(node) {
      if (node.name === "pre") splitSamples(node, isHidden);
      if (node === root) return true;
      if (isNonContent(node)) node.dropped = true;
      else if (isHidden(node) && !isPanel(node, () => (opened ??= openedIds(root)))) hidden.push(node);
      return !node.dropped;
    },
  });
  const samples = new Set(hidden.filter(isOtherSample));
  for (const node of hidden) {
    if (samples.has(node)) continue;
    // A page that hides most of itself is waiting for a script to show it.
    const isPage = (node.prose > root.prose * 0.7 || node.hasTopHeading) && node.length > root.length * 0.4;
    node.dropped = !isPage && !(node.name === "noscript" && node.length === 0);
  }
  return samples;
}
