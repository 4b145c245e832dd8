import { measure } from "../measure.ts";
import {
  elementsIn,
  FLOW,
  HEADINGS,
  holds,
  isMain,
  isMostlyLinks,
  lineageOf,
  type Node,
  outermost,
  walk,
} from "../nodes.ts";
import { dropAround, dropEmptyHeadings, dropLinkBoxes } from "./article.ts";
import { bodyOf, coreOf } from "./core.ts";
import { headlineOf } from "./headline.ts";
import { isArticle, type PageFacts } from "./kind.ts";
import { dropParts, partsIn } from "./parts.ts";

/** A `<main>` with less of the page's prose than this is put around the wrong thing. */
const LEAST_MAIN_SHARE = 0.3;
/** Text above the headline with this share of the prose is content all the same. */
const LEAD_SHARE = 0.15;

/** Keeps the page's `<main>` and, if the headline is above it, what lies from there to it. */
function dropOutsideMain(root: Node, headline: Node | undefined): void {
  const mains = outermost(root, isMain).filter(({ length }) => length > 0);
  const [first] = mains;
  if (!first || mains.reduce((sum, { prose }) => sum + prose, 0) < root.prose * LEAST_MAIN_SHARE) return;
  const start = Math.min(first.first, headline?.first ?? Infinity);
  const end = (mains.at(-1) as Node).last;
  walk(root, {
    enter(node) {
      if (isMain(node)) return false;
      node.dropped =
        node.last < start ||
        node.first > end ||
        (node.last < first.first &&
          isMostlyLinks(node) &&
          !(headline && (holds(node, headline) || holds(headline, node))));
      if (!node.dropped && holds(node, first)) node.children = elementsIn(node);
      return !node.dropped;
    },
  });
}

/** Drops what is above the headline, unless it is something to read. An article starts at its headline. */
function dropAbove(headline: Node, article: boolean, prose: number): void {
  for (const inner of lineageOf(headline)) {
    for (const sibling of inner.parent ? elementsIn(inner.parent) : []) {
      if (sibling === inner) break;
      const hasText = () => outermost(sibling, ({ name }) => name === "p" || HEADINGS.has(name)).length > 0;
      if (article)
        sibling.dropped =
          sibling.prose <= prose * LEAD_SHARE && !HEADINGS.has(sibling.name) && sibling.name !== "figure";
      else
        sibling.dropped =
          (sibling.prose === 0 && isMostlyLinks(sibling) && !FLOW.has(sibling.name)) ||
          (sibling.prose === 0 && sibling.linked > 0 && !hasText());
    }
  }
}

/** Drops what is not a page's main content. The root must have been measured. */
export function keepMainContent(root: Node, facts: PageFacts): void {
  const parts = partsIn(root);
  const core = coreOf(root, parts);
  const headline = headlineOf(root, facts.title, core);
  const trimmings = dropParts(parts, core, headline);
  measure(root);
  dropOutsideMain(root, headline);
  measure(root);
  const body = bodyOf(root);
  const article = isArticle(body, core, facts);
  if (headline) dropAbove(headline, article, root.prose);
  if (!article) return;
  for (const node of trimmings) node.dropped ||= node.code === 0 && !holds(node, body);
  dropAround(body, headline, root.prose);
  dropLinkBoxes(root, body, headline);
  dropEmptyHeadings(root, headline);
}
