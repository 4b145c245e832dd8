import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { findNear, lineageOf } from "../walk.ts";
import type { PageFacts } from "./facts.ts";

const BLOG_POST = /(?:^|\s)(?:type-post|h-entry)(?:\s|$)/;
/** What DocBook and AsciiDoc call a manual's sections. */
const MANUAL_SECTION = /(?:^|\s)(?:(?:ref)?sect\d|sectionbody)(?:\s|$)/;
const HINTING_NAME =
  /(?:^|[^a-z])(?:h?entry|post(?!al|code|er|gre|fix|man|css)|news(?!letter)|arti[ck](?:le|el|ulo)|story(?!bo)|blog)/i;
const HINTING_PATH = /\w\/(?:news|blog|posts?|press|stor(?:y|ies)|arti[ck])[^/]*\/.|\/(?:19|20)\d\d[/-][01]\d[/-]/i;
const HOME = /^\w+:\/\/[^/]+\/?(?:[a-z]{2}(?:-[a-z]{2})?\/?)?(?:index\.\w+)?$/i;
const SHORTEST_ARTICLE = 300;
const SHORTEST_LISTING = 3;

export const isLinkedHeading = (node: Node): boolean =>
  HEADINGS.has(node.name) && node.length > 0 && node.linked === node.length;

/** Whether the prose is that of several entries, each under a link to its own page. */
function isListing(body: Node): boolean {
  const entries = body.elements.filter((entry) => entry.prose > 0 && findNear(entry, isLinkedHeading));
  return entries.length >= SHORTEST_LISTING && entries.reduce((sum, { prose }) => sum + prose, 0) > body.prose / 2;
}

/** Whether a page is one text with things around it. A manual, a home page, a listing or a product's page is not. */
export function isArticle(body: Node, core: Node, facts: PageFacts, hasPermalinks: boolean): boolean {
  const lineage = lineageOf(core);
  const types = new Set(facts.types);
  for (const { attributes } of lineage) types.add(attributes.itemtype?.split("/").at(-1) ?? "");
  if (body.prose === 0 || HOME.test(facts.url) || isListing(body) || types.has("Recipe")) return false;
  const isNamed = (name: RegExp) => lineage.some((node) => name.test(`${node.classes} ${node.attributes.id}`));
  if (types.has("NewsArticle") || types.has("BlogPosting") || isNamed(BLOG_POST)) return true;
  // Manuals' generators call their pages articles too, so the signs of a manual come before weaker claims.
  if (body.prose < SHORTEST_ARTICLE || hasPermalinks || isNamed(MANUAL_SECTION) || types.has("og:product"))
    return false;
  if (body.code > 0) return HINTING_PATH.test(facts.url);
  if (facts.isPublished) return true;
  if (types.has("Product")) return false;
  const isHinted = types.has("Article") || types.has("og:article") || facts.showsTime || HINTING_PATH.test(facts.url);
  return isHinted || isNamed(HINTING_NAME);
}
