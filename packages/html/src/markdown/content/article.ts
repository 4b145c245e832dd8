import { measure } from "../measure.ts";
import type { Node } from "../node.ts";
import { FLOW, HEADINGS } from "../tags.ts";
import { findNear, lineageOf, outermost, walk } from "../walk.ts";
import { isLinkedHeading } from "./kind.ts";

/** A box beside the body continues the article if it has over this share of the prose, and few links. */
const CONTINUATION_SHARE = 0.15;
const MOST_LINKED_IN_CONTINUATION = 0.2;
/** A box with no more text than this, once its links are gone, is their title. */
const LONGEST_TITLE = 60;
const LONGEST_TEASER = 400;
/** A trimming with over this share of the prose is the article's own text, even if its class says `paywall`. */
const MOST_IN_TRIMMING = 0.3;
const BOXES = /^(?:div|ul|section|article|header|dl|form)$/;

interface Article {
  /** The box that holds most of the prose. */
  body: Node;
  headline: Node | undefined;
  /** How much prose the page has. */
  prose: number;
}

function continuesArticle(node: Node, { prose }: Article): boolean {
  return node.prose > prose * CONTINUATION_SHARE && node.linked < node.length * MOST_LINKED_IN_CONTINUATION;
}

function dropTrimmings(trimmings: readonly Node[], { body, prose }: Article): void {
  const proseByClass = new Map<string, number>();
  for (const node of trimmings.filter((node) => body.holds(node) && node.classes)) {
    proseByClass.set(node.classes, (proseByClass.get(node.classes) ?? 0) + node.prose);
  }
  for (const node of trimmings) {
    const isText = (proseByClass.get(node.classes) ?? 0) > prose * MOST_IN_TRIMMING && body.holds(node);
    node.dropped ||= node.code === 0 && !isText && !node.holds(body);
  }
}

/** Drops what comes before the headline, except headings, figures, code and long text. */
function dropAbove(headline: Node, article: Article): void {
  for (const inner of lineageOf(headline)) {
    for (const sibling of inner.parent?.elements ?? []) {
      if (sibling === inner) break;
      const leadsIn = HEADINGS.has(sibling.name) || sibling.name === "figure";
      sibling.dropped = !leadsIn && sibling.code === 0 && sibling.prose <= article.prose * CONTINUATION_SHARE;
    }
  }
}

/** Whether a sibling of the body, or of a box around it, leads into the text or goes on with it. */
function belongsWith(inner: Node, sibling: Node, article: Article): boolean {
  const { headline } = article;
  if (sibling.code > 0 || sibling.holds(headline)) return true;
  const isBefore = sibling.first < inner.first;
  if (isBefore && headline && sibling.first > headline.first) {
    return sibling.prose > 0 || sibling.length === 0 || (FLOW.has(sibling.name) && !sibling.isMostlyLinks);
  }
  if (inner.name === "article") return false;
  const isAlike = sibling.name === inner.name && sibling.classes === inner.classes;
  if (isAlike || FLOW.has(sibling.name) || (!sibling.isBlock && sibling.prose === 0)) return !sibling.isMostlyLinks;
  return (!isBefore || !headline) && continuesArticle(sibling, article);
}

function dropAround(article: Article): void {
  for (const inner of lineageOf(article.body)) {
    for (const sibling of inner.parent?.elements ?? []) {
      if (sibling !== inner && !belongsWith(inner, sibling, article)) sibling.dropped = true;
    }
  }
}

/** Whether it is a list that the author wrote between two paragraphs. */
const isAuthorsList = (node: Node, lastSentence: number): boolean =>
  node.name === "ul" && !node.classes && node.previous?.name === "p" && node.first < lastSentence;

/** Whether it advertises another page: a short box under a heading that leads there. */
function isTeaser(node: Node, { prose }: Article): boolean {
  if (node.length > LONGEST_TEASER || node.prose > prose * CONTINUATION_SHARE) return false;
  return (node.linked > 0 && /teaser/i.test(node.classes)) || findNear(node, isLinkedHeading) !== undefined;
}

/** Drops forms, teasers, and boxes of links to other pages. */
function dropLinkBoxes(root: Node, article: Article): void {
  const { body, headline } = article;
  const lastSentence = outermost(body, ({ name, prose }) => name === "p" && prose > 0).at(-1)?.first ?? 0;
  walk(root, {
    enter(node) {
      if (node.holds(body) || node.holds(headline)) return node !== headline;
      if (node.name === "p" || node.name === "table" || node.name === "pre") return false;
      const isBox = BOXES.test(node.name) && node.code === 0 && node.length < body.prose;
      node.dropped =
        isBox &&
        ((node.isMostlyLinks && !isAuthorsList(node, lastSentence)) || node.name === "form" || isTeaser(node, article));
      return !node.dropped;
    },
  });
}

/** Drops the titles of what is gone, as "Related stories" once its links are: in their box, or at the end. */
function dropEmptyTitles(root: Node, { headline }: Article): void {
  let trailing: Node[] = [];
  const lostText = (child: Node | string) => typeof child === "object" && child.dropped && child.linked > 0;
  walk(root, {
    enter(node) {
      if (node.holds(headline)) return node !== headline;
      node.dropped =
        BOXES.test(node.name) && node.length <= LONGEST_TITLE && node.code === 0 && node.children.some(lostText);
      if (HEADINGS.has(node.name) && node.prose === 0) trailing.push(node);
      else if (node.name === "img") trailing = [];
      return !node.dropped && node !== trailing.at(-1);
    },
    text(text) {
      if (trailing.length > 0 && /\S/.test(text)) trailing = [];
    },
  });
  for (const heading of trailing) heading.dropped = true;
}

/** Cuts a page down to its one text. Code is never cut. */
export function trimArticle(root: Node, body: Node, headline: Node | undefined, trimmings: readonly Node[]): void {
  const article = { body, headline, prose: root.prose };
  dropTrimmings(trimmings, article);
  if (headline) dropAbove(headline, article);
  dropAround(article);
  dropLinkBoxes(root, article);
  measure(root);
  dropEmptyTitles(root, article);
}
