import { detach } from "../../parse/source.ts";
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

/** `stems` count anywhere in a name, and `words` only whole. */
function pattern(stems: string, words: string): RegExp {
  const anyOf = (list: string) => list.trim().split(/\s+/).join("|");
  return new RegExp(`${anyOf(stems)}|(?:^|[^a-z])(?:${anyOf(words)})(?![a-z])`);
}

const PARTS: readonly (readonly [Part, RegExp])[] = [
  [
    "chrome",
    pattern(
      `breadcrumb navheader paginat footer masthead topbar disqus outbrain taboola
       share(?!d|holder|point|.?price) sharing sharedaddy shariff social(?!.?proof) newsletter cookie consent gdpr popup advert adsense
       adsbygoogle werbung related`,
      "pager skip modal ad ads respond feedback noprint",
    ),
  ],
  ["comments", /comment(?!ar[yi])|comentario|kommentar/],
  [
    "menu",
    pattern(
      "navi dropdown toolbar",
      "[a-z]*nav [a-z]*menu search(?!.?result) login (?:prev|previous|next|back)(?:post|page|link)?",
    ),
  ],
  ["aside", pattern("sidebar(?!block)", "aside")],
  ["contents", pattern("table-?of-?contents on-?this-?page", "toc")],
  ["header", /(?:^| )(?:(?:site|top|global)[-_]?)?header(?: |$)/],
  [
    "trimming",
    pattern(
      `recommend popular trending read-?next read-?also more-?(?:stories|articles|news|posts) subscri signup paywall
       sponsor byline copyright disclaimer postmeta metadata dateline timestamp read(?:ing)?-?time donat captcha widget(?:_|-area|-container)`,
      `banner promo cta reply ratings? tags? taglist categories meta authors? bio credits? date [a-z]*datum published print likes?
       search login`,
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

/** Classes that tell a state, a subject or a style, as `has-sidebar`, `tag-cookies` and `md:flex` do. */
const NOT_A_PART = /^(?:has|no|not|with|without|is|tag|category|author|card|panel|language|lang|highlight)[-_]|[:[]/;
const LONGEST_NAMES = 1000;
const REMEMBERED_NAMES = 30_000;

/** The place in `PARTS` of the first that a class or an id names, or a place past its end. */
function rankOf(name: string): number {
  if (NOT_A_PART.test(name) && !/^author-(?:box|bio|info)/.test(name)) return PARTS.length;
  const plain = name
    .replace(/--.*/, "")
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .toLowerCase();
  const rank = PARTS.findIndex(([, names]) => names.test(plain));
  return rank < 0 ? PARTS.length : rank;
}

// A site's pages repeat their classes, and looking one up takes far less time than matching it.
const ranks = new Map<string, number>();

function partNamed(names: string): Part | undefined {
  if (names === "") return undefined;
  if (ranks.size > REMEMBERED_NAMES) ranks.clear();
  let first = PARTS.length;
  for (const name of names.slice(0, LONGEST_NAMES).split(/\s+/)) {
    const rank = ranks.get(name) ?? rankOf(name);
    if (!ranks.has(name)) ranks.set(detach(name), rank);
    first = Math.min(first, rank);
  }
  return PARTS[first]?.[0];
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");

/** In a manual, the id of a section or a term comes from its subject, which may be comments or cookies. */
function hasSubjectForId(node: Node, id: string): boolean {
  const { name, attributes } = node;
  if (!/^(?:div|section|ul|ol|form|table|td|header)$/.test(name)) return true;
  if (attributes.class !== undefined)
    return /^(?:(?:ref)?sect(?:ion|\d)|refentry|chapter|table|example|figure)$/.test(attributes.class);
  if (name === "section" && id !== "comments") return true;
  const heading = findNear(node, (inner) => HEADINGS.has(inner.name));
  return heading !== undefined && heading.length < 200 && lettersOf(textIn(heading)) === lettersOf(id);
}

/** Makes a function that tells elements' parts. It remembers its answers, since a page repeats its classes. */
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
