import type { Box } from "../page/layout.ts";
import type { Page } from "../page/page.ts";
import { Region, type Regions } from "../page/regions.ts";

const FEWEST_TEASERS = 3;
/** A list has a short title, such as "Posts by Ada Marsh". */
const MOST_TITLE_WORDS = 6;
/** An archive's introduction is shorter than this, in characters. */
const SHORTEST_TEXT = 300;
/** A shorter line is a label, a byline or a link. */
const SHORTEST_SENTENCE = 80;
const ELSEWHERE = Region.frame | Region.side | Region.related | Region.comments | Region.hidden;

/** Whether a page only lists others: headings that link to them follow one another, with no text of its own before. */
export function isListing(page: Page, regions: Regions): boolean {
  // The type "article" says nothing here, since blogs give it to their archives too.
  if (page.meta("article:published_time") || /^(?:video|music)/.test(page.meta("og:type") ?? "")) return false;
  const { layout } = page;
  const from = regions.headline?.start ?? 0;
  const isTeaser = (box: Box) => {
    const link = page.linkOf(box);
    return (
      link !== undefined &&
      page.leadsAway(link) &&
      page.resolve(link.element.attribs.href ?? "")?.host === page.url?.host
    );
  };
  const { headline } = regions;
  if (headline && !isTeaser(headline) && layout.textOf(headline).split(" ").length > MOST_TITLE_WORDS) return false;
  return ["h1", "h2", "h3"].some((tag) => {
    const headings = layout
      .all(tag)
      .filter((box) => box.start >= from)
      .slice(0, 30)
      .filter((box) => !regions.isIn(box, ELSEWHERE));
    const teasers = headings.filter(isTeaser);
    if (teasers.length < Math.max(FEWEST_TEASERS, headings.length * 0.7)) return false;
    // The newest post may come first and in full, in a region of its own.
    const first = layout
      .all(tag)
      .find((box) => box.start >= from && !regions.isIn(box, ELSEWHERE & ~Region.side) && isTeaser(box));
    const lines = layout.text.slice(from, first?.start).split("\n");
    return lines.filter((line) => line.length >= SHORTEST_SENTENCE).join("").length < SHORTEST_TEXT;
  });
}
