import { type Box, closest, contains, type Layout } from "./layout.ts";
import { spelledOut } from "./text.ts";

/** The kinds of region that are not a page's subject, as bits. */
export const Region = {
  /** Menus, the site's header and footer, dialogs and the basket. */
  frame: 1,
  /** Side columns and widgets. Shops also put the price in one. */
  side: 2,
  /** Other products or articles. */
  related: 4,
  /** Comments, reviews and questions. */
  comments: 8,
  hidden: 16,
  /** A picture's caption or credit. */
  caption: 32,
} as const;

const BY_TAG = new Map<string, number>([
  ["nav", Region.frame],
  ["dialog", Region.frame],
  ["aside", Region.side],
  ["figcaption", Region.caption],
]);
const BY_NAME: [region: number, pattern: RegExp][] = [
  [
    Region.frame,
    / (?:nav|navbar|navigation|menu|megamenu|breadcrumbs?|(?:site|global|main) (?:header|footer)|colophon|top ?bar|announcement|cookies?|consent|newsletter|modal|popup|popover|mini ?(?:cart|basket)|cart drawer) /,
  ],
  [Region.side, / (?:sidebar|side bar|secondary column|widget area) /],
  [
    Region.related,
    / (?:related\w*|recommend\w*|similar\w*|up ?sells?|cross ?sell\w*|xsell|also|carousel|sponsored|recent\w*|popular|trending|best ?sellers|suggest\w*|accessories|bought|comparison|(?:more|other|latest|next|prev|previous) (?:posts?|articles?|stories|news|products|items)) /,
  ],
  [
    Region.comments,
    / (?:comments?|commentlist|kommentare?|respond|disqus|reviews|review (?:list|item)|testimonials?) /,
  ],
  [Region.caption, / (?:caption|credit|copyright|photographer) /],
];
/** One quick test that rules most names out. */
const MAY_BE_NAMED =
  /nav|menu|bread|header|footer|colop|bar|announ|cookie|consent|newsl|modal|pop|cart|basket|second|widget|rela|rec[oe]|simil|sell|also|carou|spons|trend|sugg|accessor|bought|compar|more|other|latest|next|prev|omment|respond|disqus|review|testim|capt|credit|copyr|photog/i;
/** Names that describe a state, as in "has-sidebar", or a post's own tags, as in "tag-cookies". */
const NOT_A_REGION = /(?<=^| )(?:has|no|with|tag|category|product_cat|product_tag)[-_]\S*/g;
const HIDING_CLASS = /(?:^| )(?:\w+-)?(?:hidden|hide|d-none)(?: |$)/;
/** As in "hidden md:block", which only small screens hide. */
const SHOWING_CLASS = /:(?:block|flex|grid|inline)|d-\w\w-(?:block|flex|inline)/;

function isHidden({ element: { attribs }, names }: Box): boolean {
  if (attribs.hidden !== undefined || (attribs.style && /display\s*:\s*none/i.test(attribs.style))) return true;
  return HIDING_CLASS.test(names) && !SHOWING_CLASS.test(names) && !/(?:overflow|visually)-hidden/.test(names);
}

function ownRegions(box: Box): number {
  let regions = (BY_TAG.get(box.tag) ?? 0) | (isHidden(box) ? Region.hidden : 0);
  if (!MAY_BE_NAMED.test(box.names)) return regions;
  const words = spelledOut(box.names.replace(NOT_A_REGION, ""));
  for (const [region, pattern] of BY_NAME) if (pattern.test(words)) regions |= region;
  return regions;
}

/** Where an element lies. */
interface Place {
  /** Bits of `Region`. */
  regions: number;
  /** The innermost element that holds both it and the headline. */
  shared: Box | undefined;
}

/**
 * Says which regions an element is in. What holds the headline is no such region, whatever its name: themes wrap whole
 * pages in elements such as "content-sidebar-wrap". With no headline, the same goes for what holds most of the text.
 */
export class Regions {
  readonly #places = new Map<Box, Place>();

  constructor(
    readonly layout: Layout,
    readonly headline?: Box,
  ) {}

  /** Whether an element is in any of the regions whose bits are set. */
  isIn(box: Box, regions: number): boolean {
    return (this.placeOf(box).regions & regions) !== 0;
  }

  /** How many characters of text lie between the headline and an offset. It is negative before the headline. */
  distanceTo(offset: number): number {
    const { start = 0, end = 0 } = this.headline ?? {};
    return offset < start ? offset - start : Math.max(0, offset - end);
  }

  placeOf(box: Box): Place {
    const path: Box[] = [];
    let above: Box | undefined = box;
    for (; above && !this.#places.has(above); above = above.parent) path.push(above);
    let place = (above && this.#places.get(above)) ?? { regions: 0, shared: undefined };
    for (const step of path.reverse()) {
      place = this.#isWrapper(step)
        ? { regions: 0, shared: step }
        : { regions: place.regions | ownRegions(step) | this.#frameOf(step, place), shared: place.shared };
      this.#places.set(step, place);
    }
    return place;
  }

  #isWrapper(box: Box): boolean {
    return this.headline ? contains(box, this.headline) : box.end - box.start > this.layout.text.length / 2;
  }

  /** An article has a header and a footer of its own, so only those outside it are the site's. */
  #frameOf({ tag, element, parent }: Box, { shared }: Place): number {
    const name = element.attribs.id ?? tag;
    const isEdge = tag === "footer" || name === "footer" || (this.headline && (tag === "header" || name === "header"));
    return isEdge &&
      !closest(parent, (above) => above.tag === "article", 2) &&
      shared &&
      !/^(?:article|main)$/.test(shared.tag) &&
      shared.end - shared.start > this.layout.text.length * 0.9
      ? Region.frame
      : 0;
  }
}
