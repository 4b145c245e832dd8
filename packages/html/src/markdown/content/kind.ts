import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { findNear, lineageOf } from "../walk.ts";

/** What is known of a page besides what it shows. */
export interface PageFacts {
  url: string | undefined;
  title: string;
  markup: string;
}

const DECLARED =
  /"@type":\s*\[?"(?:(?:News)?Article|BlogPosting)"|article:published_time|schema\.org\/(?:NewsArticle|BlogPosting)/;
const BLOG_POST = /(?:^|\s)(?:type-post|h-entry)(?:\s|$)/;
const RECIPE = /"@type":\s*\[?"Recipe"|schema\.org\/Recipe/;
const HINTED = /og:type["']\s+content=["']article|<time[\s>]/;
const HINTING_NAME = /(?:^|[^a-z])(?:h?entry|post|news|arti[ck](?:le|el|ul)|story|blog)/i;
const PRODUCT = /og:type["']\s+content=["']product|"@type":\s*"Product"|schema\.org\/Product\b/;
const PERMALINKS = /class=["']?(?:headerlink|header-anchor|hash-link|anchor-link|heading-anchor)/;
const HOME = /^\w+:\/\/[^/]+\/?(?:[a-z]{2}(?:-[a-z]{2})?\/?)?(?:index\.\w+)?$/i;
const SHORTEST_ARTICLE = 300;
const SHORTEST_LISTING = 3;

const isLinkedHeading = (node: Node): boolean =>
  HEADINGS.has(node.name) && node.length > 0 && node.linked === node.length;

/** Whether the prose is that of several entries, each under a link to its own page. */
function isListing(body: Node): boolean {
  const entries = body.elements.filter((entry) => entry.prose > 0 && findNear(entry, isLinkedHeading));
  return entries.length >= SHORTEST_LISTING && entries.reduce((sum, { prose }) => sum + prose, 0) > body.prose / 2;
}

/** Whether a page is one text with things around it. A manual, a home page, a listing or a product's page is not. */
export function isArticle(body: Node, core: Node, { url = "", markup }: PageFacts): boolean {
  if (body.prose < SHORTEST_ARTICLE || isListing(body) || RECIPE.test(markup)) return false;
  const names = lineageOf(core).map((node) => `${node.classes} ${node.attributes.id}`);
  if (DECLARED.test(markup) || names.some((name) => BLOG_POST.test(name))) return true;
  if (HOME.test(url) || body.code > 0 || PRODUCT.test(markup) || PERMALINKS.test(markup)) return false;
  return HINTED.test(markup) || names.some((name) => HINTING_NAME.test(name));
}
