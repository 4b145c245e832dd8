import { classRanker, wordPattern } from "../class-words.ts";
import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { findNear, textIn } from "../walk.ts";

/**
 * What an element's name, role, class or id says that it is.
 *
 * - `chrome`: part of the site rather than of the page, such as a cookie notice.
 * - `comments`: what readers wrote, which is the content of a forum or of a product's reviews.
 * - `menu`: part of the site, if it is mostly links. A restaurant has a menu too.
 * - `contents`: a table of contents. One that only repeats the page's headings counts as an aside.
 * - `aside`: beside the content, unless it stands among a manual's paragraphs.
 * - `header`: the site's, unless it is in the content or holds the page's headline.
 * - `trimming`: around an article's text, though it may be the very content of a home page or a listing.
 */
export type Part = "chrome" | "comments" | "menu" | "contents" | "aside" | "header" | "trimming";

/** Words that follow `share` or `social` in a class with no hyphens, as in `sharebar` and `socialicons`. */
const WIDGET = "(?:bar|box|block|b(?:utto|t)ns?|icons?|links?|list|menu|count|this|tools?|kit|media[a-z]*|networks?)";

const PARTS: readonly (readonly [Part, RegExp])[] = [
  [
    "chrome",
    wordPattern(
      `pager skip modal(?!-?verb) ads? respond feedback noprint topbar advert[a-z]* related[a-z]* (?:eigen)?werbung consent[a-z]*
       (?<!(?:market|time|ride|per|file|revenue)-)(?:share|sharing)(?!-(?:price|class|capital|of)) share${WIDGET}[a-z]* (?:fb|tw|social)shar[a-z]*
       socials?(?!-(?:proof|security|science|stud|work|care|housing|policy|impact)) social${WIDGET}`,
      `breadcrumb navheader paginat footer masthead disqus outbrain taboola sharedaddy shariff socialshar newsletter
       cookie(?!s?-?(?:cutter|recipe|dough|jar)) gdpr popup adsense adsbygoogle`,
    ),
  ],
  ["comments", /(?<!un)comment(?!ar[yi]|ator|ed)|comentario|kommentar/],
  [
    "menu",
    wordPattern(
      "[a-z]*navi? [a-z]*menu search(?!.?result) login (?:prev|previous|next|back)(?:post|page|link)?",
      "(?<!circum)navigat dropdown toolbar",
    ),
  ],
  ["aside", wordPattern("aside", "(?<!with|no)sidebar(?!block)")],
  ["contents", wordPattern("toc", "table-?of-?contents on-?this-?page")],
  ["header", /^(?:(?:site|top|global)-?)?header$/],
  [
    "trimming",
    wordPattern(
      `banner promo cta reply ratings? tags? taglist categories meta authors? bio credits? date [a-z]*datum published print
       likes? search login popular(?!ity)[a-z]* donat(?:e|ions?)`,
      `recommend trending read-?next read-?also more-?(?:stories|articles|news|posts) subscri(?:be|ption) signup paywall
       sponsor byline copyright disclaimer postmeta metadata dateline timestamp (?<![a-z])read(?:ing)?-?time captcha`,
    ),
  ],
];

const PART_BY_TAG: ReadonlyMap<string, Part> = new Map([
  ["nav", "aside"],
  ["aside", "aside"],
  ["footer", "aside"],
  ["header", "header"],
  ["dialog", "chrome"],
  ["search", "chrome"],
]);
const CHROME_ROLE = /^(?:navigation|search|banner|contentinfo|complementary|(?:alert)?dialog|menu(?:bar)?|toolbar)$/;

/** Classes for the pieces of a component, such as `card-footer`, and those that name a post's author. */
const NOT_A_PART = /(?:^|\s)(?:card|panel|author(?!-(?:box|bio|info)))[-_]\S*/g;
/** WordPress's boxes. Page builders call every piece of the content a `widget`, so the word alone says nothing. */
const WIDGET_AREA = /widget(?:_|-area|-container)/;
const rankOf = classRanker(PARTS.map(([, pattern]) => pattern));

function partNamed(names: string): Part | undefined {
  return PARTS[rankOf(names.replace(NOT_A_PART, ""))]?.[0] ?? (WIDGET_AREA.test(names) ? "trimming" : undefined);
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");

/** Whether an id names the element's subject, not its role. A manual's section on cookies may have the id `cookies`. */
function hasSubjectForId(node: Node, id: string): boolean {
  const { name, attributes } = node;
  if (!/^(?:div|section|ul|ol|form|table|td|header)$/.test(name)) return true;
  if (attributes.class !== undefined)
    return /^(?:(?:ref)?sect(?:ion|\d)|refentry|chapter|table|example|figure)$/.test(attributes.class);
  if (name === "section" && id !== "comments") return true;
  const heading = findNear(node, (inner) => HEADINGS.has(inner.name));
  return heading !== undefined && heading.length < 200 && lettersOf(textIn(heading)) === lettersOf(id);
}

/** Makes a function that returns an element's `Part`. It caches its answers, since a page repeats its classes. */
export function partFinder(): (node: Node, inSection: boolean) => Part | undefined {
  const known = new Map<string, Part | undefined>();
  const named = (names: string | undefined) => {
    if (!names) return undefined;
    if (!known.has(names)) known.set(names, partNamed(names));
    return known.get(names);
  };
  return (node, inSection) => {
    const { role, id = "", class: classes } = node.attributes;
    if (role !== undefined && CHROME_ROLE.test(role)) return "chrome";
    if (node.name === "footer" && !inSection && node.parent?.name !== "blockquote") return "chrome";
    const byTag = PART_BY_TAG.get(node.name);
    const byClass = named(classes);
    if (byClass === "chrome" || byClass === "comments") return byClass;
    const byId = named(id) && !hasSubjectForId(node, id) ? named(id) : undefined;
    const part = byId === "chrome" || byId === "comments" ? byId : (byTag ?? byClass ?? byId);
    return part === "header" && inSection ? undefined : part;
  };
}
