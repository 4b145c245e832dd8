import {
  BLOCKS,
  classOf,
  elementsIn,
  FLOW,
  HEADINGS,
  holds,
  isMostlyLinks,
  lineageOf,
  type Node,
  walk,
} from "../nodes.ts";

/** A box after the body with this share of the prose, and few links, goes on with the text. */
const SEQUEL_SHARE = 0.15;
const BOXES = /^(?:div|ul|section|article|header|dl|form)$/;

function belongsWith(inner: Node, sibling: Node, headline: Node | undefined, prose: number): boolean {
  if (sibling.code > 0 || (headline && holds(sibling, headline))) return true;
  const isBefore = sibling.first < inner.first;
  if (isBefore && headline && sibling.first > headline.first)
    return sibling.prose > 0 || sibling.length === 0 || FLOW.has(sibling.name);
  if (inner.name === "article") return false;
  if (FLOW.has(sibling.name) || (!BLOCKS.has(sibling.name) && sibling.prose === 0)) return !isMostlyLinks(sibling);
  if (sibling.name === inner.name && classOf(sibling) === classOf(inner)) return !isMostlyLinks(sibling);
  return (!isBefore || !headline) && sibling.prose > prose * SEQUEL_SHARE && sibling.linked < sibling.length * 0.2;
}

/** Drops the boxes beside an article's body that do not lead into it or go on with it. */
export function dropAround(body: Node, headline: Node | undefined, prose: number): void {
  for (const inner of lineageOf(body)) {
    for (const sibling of inner.parent ? elementsIn(inner.parent) : []) {
      if (sibling !== inner && !belongsWith(inner, sibling, headline, prose)) sibling.dropped = true;
    }
  }
}

/** Drops boxes of links to other pages, and forms, from within an article. */
export function dropLinkBoxes(root: Node, body: Node, headline: Node | undefined): void {
  walk(root, {
    enter(node) {
      if (holds(node, body) || (headline && holds(node, headline))) return true;
      if (node.name === "p" || node.name === "table" || node.name === "pre") return false;
      const isBox = BOXES.test(node.name) && node.code === 0 && node.length < body.prose;
      node.dropped = isBox && (isMostlyLinks(node) || node.name === "form");
      return !node.dropped;
    },
  });
}

/** Drops the headings at the end that nothing is left under, as "Related stories" once its links are gone. */
export function dropEmptyHeadings(root: Node, headline: Node | undefined): void {
  let empty: Node[] = [];
  walk(root, {
    enter(node) {
      if (!HEADINGS.has(node.name)) return true;
      if (node !== headline && node.prose === 0) empty.push(node);
      return false;
    },
    text(text) {
      if (empty.length > 0 && /\S/.test(text)) empty = [];
    },
  });
  for (const heading of empty) heading.dropped = true;
}
