import { type Box, closest, contains } from "../page/layout.ts";
import type { Page } from "../page/page.ts";
import { Region, Regions } from "../page/regions.ts";
import { type Amount, amountsIn } from "./amounts.ts";

/** How far from the headline a product's own price and controls may be, in characters of text. */
const [REACH_BEFORE, REACH_AFTER] = [3000, 8000];
const LONGEST_CARD = 800;
const RELATED_HEADING =
  /\b(?:also (?:like|bought|viewed|need|love)|related|similar|recommend|recently viewed|bought together|more from|complete the look|goes well|accessories$)|ähnliche|kauften auch|auch (?:gefallen|interess)|zubehör$|similaires|aimerez|relacionad|también|correlati|simili|gerelateerd|podobn|похожие|おすすめ|関連|推荐|推薦|추천/i;
const ELSEWHERE = Region.frame | Region.related | Region.comments;
const CARD_TITLE = /(?:product|item|card)[-_]*(?:name|title)/i;

const isHeading = ({ tag, names }: Box): boolean => /^h[2-6]$/.test(tag) || CARD_TITLE.test(names);

/** The part of a page around its headline, where a product's own price is told from those of other products. */
export class Scene {
  readonly regions: Regions;
  readonly from: number;
  readonly to: number;
  readonly amounts: Amount[];
  readonly #cards = new Map<Box, boolean>();
  /** The ranges of text under headings such as "You may also like". */
  readonly #related: [start: number, end: number][];

  constructor(
    readonly page: Page,
    readonly headline: Box | undefined,
  ) {
    this.regions = new Regions(page.layout, headline);
    this.from = Math.max(0, (headline?.start ?? 0) - REACH_BEFORE);
    this.to = (headline?.end ?? REACH_AFTER) + REACH_AFTER;
    this.amounts = amountsIn(page, this.from, this.to);
    const headings = page.layout.all("h2", "h3", "h4").filter((box) => box !== headline && this.reaches(box));
    this.#related = headings
      .slice(0, 200)
      .filter((box) => RELATED_HEADING.test(page.layout.textOf(box, 80)))
      .map((box) => {
        const section = closest(box, ({ end }) => end > box.end + 10) ?? box;
        const isAbove = headline && box.start < headline.start;
        return [box.start, isAbove ? Math.min(section.end, headline.start) : section.end];
      });
  }

  reaches({ start }: Box): boolean {
    return start >= this.from && start <= this.to;
  }

  /** Whether an element is in the site's frame, among the reviews, or about another product. */
  isElsewhere(box: Box): boolean {
    if (
      this.regions.isIn(box, ELSEWHERE) ||
      this.#related.some(([start, end]) => box.start >= start && box.start < end)
    )
      return true;
    return this.isInCard(box);
  }

  isInCard(box: Box): boolean {
    return closest(box, (above) => this.#isCard(above), 10) !== undefined;
  }

  /** A card names a product before its price: in a heading that links away, or in the same way as its neighbour does. */
  #isCard(box: Box): boolean {
    if (box.end - box.start > LONGEST_CARD || (this.headline && contains(box, this.headline))) return false;
    let isCard = this.#cards.get(box);
    if (isCard === undefined) {
      const title = this.#titleOf(box);
      const link = title && this.page.linkOf(title);
      isCard =
        title !== undefined &&
        ((link !== undefined && this.page.leadsAway(link) && (isHeading(title) || link === box)) ||
          this.#neighboursOf(box).some((other) => this.#titleOf(other)?.tag === title.tag));
      this.#cards.set(box, isCard);
    }
    return isCard;
  }

  /** The heading or link that comes before the first price in an element. */
  #titleOf(box: Box): Box | undefined {
    const price = this.amounts.find(({ start }) => start >= box.start);
    if (!price || price.start >= box.end || box.end - box.start > LONGEST_CARD) return undefined;
    const before = this.page.layout.boxes.slice(box.index, Math.min(price.box.index, box.index + 100));
    const hasWords = ({ start }: Box) => price.start - start > 3;
    return (
      before.find((each) => isHeading(each) && each.end <= price.start && hasWords(each)) ??
      before.find((each) => this.page.leadsAway(each) && hasWords(each))
    );
  }

  /** The siblings on each side that have the same tag, and a class in common if they have any. */
  #neighboursOf(box: Box): Box[] {
    const { boxes } = this.page.layout;
    const previous = closest(boxes[box.index - 1], ({ parent }) => parent === box.parent, 30);
    const classesOf = ({ element }: Box) => (element.attribs.class ?? "").slice(0, 200).trim().split(/\s+/);
    const own = classesOf(box);
    return [previous, boxes[box.last + 1]].filter(
      (other): other is Box =>
        other !== undefined &&
        other.parent === box.parent &&
        other.tag === box.tag &&
        !(this.headline && contains(other, this.headline)) &&
        classesOf(other).some((name) => own.includes(name)),
    );
  }
}
