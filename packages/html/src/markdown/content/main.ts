import { cleanUp } from "../clean/clean.ts";
import { measure } from "../measure.ts";
import type { Node } from "../node.ts";
import { FLOW, HEADINGS } from "../tags.ts";
import { lineageOf, outermost, walk } from "../walk.ts";
import { trimArticle } from "./article.ts";
import { bodyOf, coreOf } from "./core.ts";
import type { PageFacts } from "./facts.ts";
import { headlineOf } from "./headline.ts";
import { isArticle } from "./kind.ts";
import { dropParts, findParts, restoreComments } from "./parts.ts";

/** A `<main>` with less than this share of the page's prose is misplaced, and is ignored. */
const LEAST_MAIN_SHARE = 0.3;

/** Keeps the page's `<main>` and, if the headline is above it, what lies from there to it. */
function dropOutsideMain(root: Node, headline: Node | undefined): void {
  const mains = outermost(root, (node) => node.isMain).filter(({ length }) => length > 0);
  const [first] = mains;
  if (!first || mains.reduce((sum, { prose }) => sum + prose, 0) < root.prose * LEAST_MAIN_SHARE) return;
  const start = Math.min(first.first, headline?.first ?? Infinity);
  const end = (mains.at(-1) as Node).last;
  if (headline && headline.first > end) return;
  walk(root, {
    enter(node) {
      if (node.isMain || node === headline) return false;
      const isFrame = node.holds(first) || node.holds(headline);
      node.dropped =
        !isFrame && (node.last < start || node.first > end || (node.last < first.first && node.isMostlyLinks));
      if (node.holds(first)) node.children = node.elements;
      return !node.dropped;
    },
  });
}

/** Drops the rows of links above the headline. */
function dropLinksAbove(headline: Node): void {
  const isText = ({ name }: Node) => name === "p" || HEADINGS.has(name);
  for (const inner of lineageOf(headline)) {
    for (const sibling of inner.parent?.elements ?? []) {
      if (sibling === inner) break;
      if (sibling.prose > 0 || sibling.linked === 0) continue;
      sibling.dropped = (sibling.isMostlyLinks && !FLOW.has(sibling.name)) || outermost(sibling, isText).length === 0;
    }
  }
}

/** Drops what is not a page's main content. The root must have been measured. */
export function keepMainContent(root: Node, facts: PageFacts): void {
  const parts = findParts(root);
  const { hadPermalinks } = cleanUp(root);
  const core = coreOf(root, parts);
  const headline = headlineOf(root, facts.title, core);
  const trimmings = dropParts(parts, core, headline);
  measure(root);
  dropOutsideMain(root, headline);
  measure(root);
  const body = bodyOf(root);
  if (isArticle(body, core, facts, hadPermalinks)) trimArticle(root, body, headline, trimmings);
  else {
    restoreComments(root, parts);
    if (headline) dropLinksAbove(headline);
  }
}
