import { classOf, holds, isMain, isNode, type Node, walk } from "../nodes.ts";
import { type Part, partFinder } from "./names.ts";

/** The elements that are named as something other than content. */
export function partsIn(root: Node): Map<Node, Part> {
  const partOf = partFinder();
  const parts = new Map<Node, Part>();
  let section: Node | undefined;
  walk(root, {
    enter(node) {
      const { name } = node;
      // A highlighter's classes, such as `comment`, name parts of the code.
      if (name === "pre" || name === "code") return false;
      const inSection = section !== undefined && holds(section, node);
      if (!inSection && (isMain(node) || name === "article" || name === "section")) section = node;
      const part = name === "html" || name === "body" || isMain(node) ? undefined : partOf(node);
      if (part && !(part === "header" && inSection)) parts.set(node, part);
      return true;
    },
  });
  return parts;
}

/** Whether it stands among paragraphs, as a manual's footnotes, notes and lists of contents do. */
function isInText(node: Node, headline: Node | undefined): boolean {
  const parent = node.parent as Node;
  if (parent.name === "body" || (headline && node.first < headline.first)) return false;
  if (/^(?:section|blockquote|li|dd)$/.test(parent.name) || /footnote/.test(classOf(node))) return true;
  if (node.name === "footer" && parent.name === "article") return true;
  return parent.children.slice(0, 50).some((child) => isNode(child) && (child.name === "p" || child.name === "pre"));
}

/** Drops the parts that are content on no kind of page, and gives those that depend on its kind. */
export function dropParts(parts: ReadonlyMap<Node, Part>, core: Node, headline: Node | undefined): Node[] {
  const holdsContent = (node: Node) => holds(node, core) || (headline !== undefined && holds(node, headline));
  // On a forum the core is in one comment, and the others are as much content as it is.
  const contentClasses = new Set<string>();
  for (const node of parts.keys()) if (holds(node, core) && classOf(node)) contentClasses.add(classOf(node));
  const doubtful: Node[] = [];
  for (const [node, part] of parts) {
    if (holdsContent(node) || contentClasses.has(classOf(node))) continue;
    if (part === "chrome") node.dropped = true;
    else if (part === "menu") node.dropped = node.linked >= node.length * 0.4 || node.length < 30;
    else if (part === "aside") node.dropped = !isInText(node, headline);
    else if (part === "header") node.dropped = !headline || node.first < headline.first;
    if (!node.dropped && part !== "header") doubtful.push(node);
  }
  return doubtful;
}
