import type { Box } from "./layout.ts";
import type { Page } from "./page.ts";
import { Region, type Regions } from "./regions.ts";
import { best, firstOf, likenessTo } from "./text.ts";

/** Where zooming and lazy-loading scripts keep the real address, before `src`, which may then hold a placeholder. */
const SOURCES = [
  "data-zoom-image",
  "data-large_image",
  "data-old-hires",
  "data-src",
  "data-lazy-src",
  "data-original",
  "src",
];
const DECORATION = /(?<![a-z])(?:logo|icons?|favicon|avatar|gravatar|sprites?|badge|emoji)(?![a-z])/i;
/** These words count only in an address: as a class, they are on real pictures until a script has run. */
const PLACEHOLDER = /(?<![a-z])(?:spacer|pixel|placeholder|loading|spinner|blank)(?![a-z])|\.svg(?:$|\?)/i;
const MAIN_NAME = /main|hero|featured|primary|gallery|zoom|product|post-image|lead/i;

/** An absolute address, or a relative one as it is written on a page that has no URL. */
function addressOf(page: Page, written: string | undefined): string | undefined {
  const value = written?.trim().replaceAll("&amp;", "&");
  if (!value || /^(?!https?:)[a-z]+:|^#|\{\{/i.test(value)) return undefined;
  return page.resolve(value)?.href ?? (page.url ? undefined : value);
}

/** The large picture nearest to the headline. */
function shownImage(page: Page, regions: Regions, title: string): string | undefined {
  const likeness = likenessTo(title);
  const scored = (box: Box) => {
    const { attribs } = box.element;
    const distance = Math.abs(regions.distanceTo(box.start));
    const size = Number(attribs.width ?? attribs.height ?? 200);
    if (distance > 3000 || size < 100 || regions.isIn(box, Region.frame | Region.side | Region.comments)) return [];
    const written = [...SOURCES.map((name) => attribs[name]), attribs.srcset?.trim().split(/\s/, 1)[0]];
    const address = firstOf(written, (value) => addressOf(page, value));
    if (!address || DECORATION.test(`${box.names} ${address.slice(-100)}`) || PLACEHOLDER.test(address.slice(-100)))
      return [];
    const [link, isTitled] = [page.linkOf(box), likeness(attribs.alt ?? "") > 0.6];
    if (!isTitled && ((link && page.leadsAway(link)) || regions.isIn(box, Region.related))) return [];
    const isNamed = MAIN_NAME.test(box.names + box.parent?.names);
    return [{ address, score: Number(isTitled) * 2 + Number(isNamed) + Number(size >= 300) - distance / 1000 }];
  };
  return best(page.layout.all("img").flatMap(scored))?.address;
}

/** The subject's picture: from structured data, else the one for sharing, else the one that the page shows. */
export function imageOf(
  page: Page,
  regions: Regions,
  declared: (string | undefined)[],
  title = "",
): string | undefined {
  const shared = ["og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"]
    .flatMap((name) => page.metas(name))
    // Sites fall back on their logo.
    .filter((address) => !/(?:^|\/)(?:[^/]{0,20}[-_])?(?:logo|favicon|blank)[^/]{0,20}$/i.test(address.slice(-100)));
  return firstOf([...declared, ...shared], (address) => addressOf(page, address)) ?? shownImage(page, regions, title);
}
