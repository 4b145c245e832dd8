import type { Source } from "@crawl/html";
import { linkScanner } from "@crawl/html/links";
import { candidateFinder, type Finder, finderOf } from "../extract/candidates.ts";
import { IGNORED_EXTENSIONS } from "../extract/extensions.ts";
import { hasExtension, isFetchable } from "../extract/filter.ts";
import type { Link } from "../extract/link-extractor.ts";

/** What a default `LinkExtractor` makes of a page. It is JSON. */
export interface PageLinks {
  followable: Link[];
  /** The URLs that it leaves out for their file extension. */
  files: string[];
}

/** What counts as a link besides `<a>` and `<area>`. */
export interface PageLinksOptions {
  /** The `src` of a `<frame>` or an `<iframe>`. Default: false. */
  frames?: boolean;
  /** The `href` of a `<link rel="next">`. Default: false. */
  next?: boolean;
}

const isFile = hasExtension(IGNORED_EXTENSIONS);
const finders = new Map<string, Finder>();

function widerFinder({ frames, next }: PageLinksOptions): Finder {
  const tags = new Set(["a", "area", ...(frames ? ["frame", "iframe"] : []), ...(next ? ["link"] : [])]);
  // The scan gives attributes without their element's name, so it is noted here which of them are a frame's.
  const ofFrames = new WeakSet<object>();
  const scan = linkScanner({
    tags: (tag) => tags.has(tag),
    wants(tag, attributes) {
      if (tag.endsWith("frame")) ofFrames.add(attributes);
      return tag !== "link" || /(?:^|\s)next(?:$|\s)/i.test(attributes.rel ?? "");
    },
  });
  return finderOf(scan, (attributes) => [ofFrames.has(attributes) ? attributes.src : attributes.href]);
}

function finderFor({ frames = false, next = false }: PageLinksOptions): Finder {
  const key = `${frames} ${next}`;
  const finder = finders.get(key) ?? (frames || next ? widerFinder({ frames, next }) : candidateFinder({}));
  finders.set(key, finder);
  return finder;
}

/**
 * The links that rules with no `LinkExtractor` of their own choose from.
 *
 * ```ts
 * page.foundLinks = pageLinks(page, { frames: true, next: true });
 * ```
 */
export function pageLinks(source: Source, options?: PageLinksOptions): PageLinks;
/** As a callback: `pages.map(pageLinks)`. */
export function pageLinks(source: Source): PageLinks;
export function pageLinks(source: Source, options: PageLinksOptions = {}): PageLinks {
  const links: PageLinks = { followable: [], files: [] };
  const seen = new Set<string>();
  for (const { url, text, nofollow } of finderFor(options)(source)) {
    if (seen.has(url.href) || !isFetchable(url)) continue;
    seen.add(url.href);
    if (isFile(url)) links.files.push(url.href);
    else links.followable.push({ url: url.href, text, fragment: url.hash.slice(1), nofollow });
  }
  return links;
}
