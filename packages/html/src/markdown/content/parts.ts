import { labelsIn } from "../clean/tabs.ts";
import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { findNear, walk } from "../walk.ts";
import { type Part, partFinder } from "./names.ts";

/**
 * An element named as a menu, with less text than this, is only the menu's title or button. It is dropped even with no
 * links.
 */
const SHORTEST_MENU = 30;
const LEAST_LINKED_IN_MENU = 0.4;
/** How many of an element's siblings are searched for a paragraph. */
const NEARBY = 50;
/** A notice with no more prose than this is not the content, even of a page that has no other sentence. */
const LONGEST_NOTICE = 1000;
const THREAD_TO_REST = 3;
const LONGEST_TABS = 300;
/** A paragraph with this much text of its own is a sentence, rather than a byline. */
const SHORTEST_SENTENCE = 50;

const isMenu = (node: Node): boolean =>
  node.linked >= node.length * LEAST_LINKED_IN_MENU || (node.length < SHORTEST_MENU && node.name !== "details");

/** Whether a `menu` class marks a restaurant's menu: it, or a box around it, has text and no links at all. */
const isRestaurantMenu = (node: Node): boolean =>
  /menu/i.test(node.classes) &&
  [node, node.parent, node.parent?.parent].some((box) => box?.linked === 0 && box.length >= SHORTEST_MENU);

/** Whether it is in a sentence, after the first words. A date or a credit before those is a label. */
function isInSentence(node: Node): boolean {
  const { name, ownLength, children } = node.parent as Node;
  const isFirst = !node.previous && !(typeof children[0] === "string" && /\S/.test(children[0]));
  return /^(?:p|li|dd)$/.test(name) && ownLength >= Math.max(SHORTEST_SENTENCE, node.length) && !isFirst;
}

/**
 * Whether an element is part of a heading or a sentence, whatever its class says, as in `<span
 * class="menu">File</span>`.
 */
function isPartOfText(node: Node, part: Part): boolean {
  if (node.isBlock) return node.name === "td" && part === "trimming";
  const { name, length, ownLength, classes } = node.parent as Node;
  // Some highlighters write code with no <pre>, as a box for each line.
  if (part === "comments" && /(?:^|\s)line(?:\s|$)/.test(classes)) return true;
  if (HEADINGS.has(name)) return (part === "menu" || part === "contents") && node.length * 2 > length;
  if (isInSentence(node)) return true;
  return name === "p" && (part === "menu" ? node.linked === 0 : part !== "trimming" && ownLength > node.length);
}

/** In a table of data, a cell's class names its column. */
const isDataTable = (node: Node): boolean =>
  node.name === "table" && !!findNear(node, ({ name }) => name === "tr")?.elements.some(({ name }) => name === "th");

const isTabs = (node: Node): boolean =>
  node.length < LONGEST_TABS && !!findNear(node, (inner) => inner.length === node.length && !!labelsIn(inner));

/** Whether it stands among paragraphs, as a manual's footnotes, notes and lists of contents do. */
function isInText(node: Node): boolean {
  const parent = node.parent as Node;
  if (parent.name === "body") return false;
  if (/^(?:section|blockquote|li|dd)$/.test(parent.name) || /footnote/.test(node.classes)) return true;
  if (node.name === "footer" && parent.name === "article") return true;
  return parent.children.slice(0, NEARBY).some((child) => typeof child === "object" && /^(?:p|pre)$/.test(child.name));
}

function repeatsHeadings(contents: Node): boolean {
  const link = findNear(contents, ({ isLink }) => isLink, 3 * NEARBY);
  return link ? contents.isMostlyLinks && link.attributes.href?.[0] === "#" : contents.length < SHORTEST_MENU;
}

function isUnwanted(node: Node, part: Part): boolean {
  if (part === "menu") return isMenu(node);
  if (part === "contents") return repeatsHeadings(node) && !isInText(node);
  return part === "chrome" || part === "comments" || (part === "aside" && !isInText(node));
}

/**
 * The elements that are named as something other than content. Those that cannot hold the content are dropped at once,
 * which spares every later step most of the page.
 */
export function findParts(root: Node): Map<Node, Part> {
  const partOf = partFinder();
  const parts = new Map<Node, Part>();
  let section: Node | undefined;
  walk(root, {
    enter(node) {
      const { name } = node;
      // A highlighter's classes, such as `comment`, name parts of the code.
      if (name === "pre" || name === "code") return false;
      const inSection = section?.holds(node) ?? false;
      if (!inSection && (node.isMain || name === "article" || name === "section")) section = node;
      const part = name === "html" || name === "body" || node.isMain ? undefined : partOf(node, inSection);
      if (!part || isPartOfText(node, part) || (part === "menu" && isRestaurantMenu(node))) return !isDataTable(node);
      if (isTabs(node)) return false;
      // A wrapper of the whole page may be called `nav-closed` or `cookies-accepted`.
      const leastProse = part === "chrome" && root.hasTopHeading ? LONGEST_NOTICE : 0;
      const mayHoldContent = node.prose > leastProse || node.hasTopHeading || node.length > root.length * 0.9;
      node.dropped = !mayHoldContent && part !== "comments" && isUnwanted(node, part);
      if (!node.dropped) parts.set(node, part);
      return !node.dropped && !isDataTable(node);
    },
  });
  return parts;
}

const isReview = (node: Node | undefined): boolean =>
  node !== undefined && /(?<!p)review|testimonial/i.test(node.classes);

/** Brings readers' comments back to a page that is no article, if they are reviews or nearly all that it says. */
export function restoreComments(root: Node, parts: ReadonlyMap<Node, Part>): void {
  const comments = [...parts].filter(([node, part]) => part === "comments" && node.dropped).map(([node]) => node);
  let prose = 0;
  let outer: Node | undefined;
  for (const node of comments) {
    if (outer?.holds(node)) continue;
    outer = node;
    prose += node.prose;
  }
  const isThread = prose > root.prose * THREAD_TO_REST;
  for (const node of comments) {
    const isWritten = isThread
      ? node.prose > 0 || !node.isMostlyLinks
      : [node, node.parent, node.parent?.parent].some(isReview);
    node.dropped = !isWritten || node.name === "form";
  }
}

/** Drops the parts that are content on no kind of page, and gives those that depend on its kind. */
export function dropParts(parts: ReadonlyMap<Node, Part>, core: Node, headline: Node | undefined): Node[] {
  // On a forum the core is in one comment, and the others are as much content as it is.
  const contentClasses = new Set([...parts.keys()].filter((node) => node.holds(core)).map((node) => node.classes));
  contentClasses.delete("");
  const doubtful: Node[] = [];
  for (const [node, part] of parts) {
    if (node.holds(core) || node.holds(headline) || contentClasses.has(node.classes)) continue;
    const isAbove = headline !== undefined && node.first < headline.first;
    if (part === "header") node.dropped = isAbove || !headline;
    else if (isUnwanted(node, part) || (part === "aside" && isAbove)) node.dropped = true;
    else doubtful.push(node);
  }
  return doubtful;
}
