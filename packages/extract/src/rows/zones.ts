import { wordsOf } from "./classes.ts";
import { type Box, isHeading, type Outline } from "./outline.ts";

/** The part of a page that a box is in: its content, an addition such as related products, or the site's frame. */
export type Zone = "content" | "hidden" | "aside" | "frame";

const FRAME_TAGS = new Set(["nav", "footer", "header", "dialog"]);
const FRAME_ROLES = /^(?:navigation|banner|contentinfo|menu|menubar|tablist|dialog|search)$/;
const FRAME_WORDS = /\b(?:footer|masthead|cookie\w*|consent|modal|minicart)\b/;
/** These count only where the text is mostly links: a restaurant's dishes are a `menu` too. */
const MENU_WORDS =
  /\b(?:\w*nav|nav\w+|\w*menu|dropdown|breadcrumbs?|pagination|pager|toc|widget|share|sharing|social)\b/;
const ASIDE_WORDS =
  /\b(?:sidebar|aside|related|relatedposts|similar|upsells?|cross ?sells?|recommend\w*|recently|comments?|commentlist|sponsored|carousel|slick|swiper|filters?|facets?|references|footnotes)\b/;
const ASIDE_HEADING =
  /^(?:related|similar|recommended|you (?:may|might)|customers (?:also|who)|recently viewed|more (?:from|like)|see also|ähnliche|das könnte|vous aimerez|también te)/i;

/** Makes a function that tells the zone that a box starts, if it starts one. */
function zoneReader(): (box: Box) => Zone | undefined {
  const known = new Map<string, number>();
  function named(words: string, isLinks: boolean): Zone | undefined {
    const kind = known.get(words) ?? [FRAME_WORDS, ASIDE_WORDS, MENU_WORDS].findIndex((pattern) => pattern.test(words));
    known.set(words, kind);
    return kind === 1 ? "aside" : kind === 0 || (kind === 2 && isLinks) ? "frame" : undefined;
  }
  return ({ tag, element, classes, size, linkSize, links, images, children }) => {
    const first = children[0];
    const { role, id } = element.attribs;
    if (FRAME_TAGS.has(tag) || (role && FRAME_ROLES.test(role))) return "frame";
    if (tag === "aside" || role === "complementary") return "aside";
    if (!first || tag === "article" || tag === "tr") return undefined;
    if (isHeading(first) && ASIDE_HEADING.test(first.sample)) return "aside";
    const isLinks = linkSize > size / 2 && images * 8 <= links;
    const zone = named(classes.words, isLinks) ?? (id && size > 40 ? named(wordsOf(id), isLinks) : undefined);
    // A record's own classes may be its tags and categories, which can be any word.
    return zone && classes.meaningful.length <= 5 ? zone : undefined;
  };
}

/** The zone of each of a page's boxes, by its index. */
export function zonesOf({ boxes }: Outline): Zone[] {
  const zoneStartedBy = zoneReader();
  const pageSize = boxes[0]?.size ?? 0;
  // A wrapper of the content may be called `has-sidebar`.
  const wrappers = new Set<Box>();
  const isMain = ({ tag, element }: Box) => tag === "main" || element.attribs.role === "main";
  for (let box = boxes.find(isMain); box; box = box.parent) wrappers.add(box);
  const holdsContent = (box: Box) => wrappers.has(box) || (box.size > pageSize / 2 && box.linkSize < box.size * 0.8);

  const zones: Zone[] = [];
  for (const box of boxes) {
    const around = box.parent ? (zones[box.parent.index] as Zone) : "content";
    if (around === "frame" || !box.parent?.parent) zones.push(around);
    else {
      const started = box.size + box.images === 0 || holdsContent(box) ? undefined : zoneStartedBy(box);
      zones.push(started ?? (box.hidden && around === "content" ? "hidden" : around));
    }
  }
  return zones;
}
