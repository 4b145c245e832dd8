import { isProse, varietyOf } from "./groups.ts";
import { type Box, findIn, isLink, type Outline } from "./outline.ts";
import type { Run } from "./runs.ts";
import type { Table } from "./tables.ts";
import type { Zone } from "./zones.ts";

/** How good a list is. */
export interface Rating {
  score: number;
  /** Whether it can be what the page is there to show, and not a menu, an aside or a part of an article. */
  isMain: boolean;
}

const ZONE_WEIGHTS: Record<Zone, number> = { content: 1, hidden: 0.2, aside: 0.1, frame: 0 };

function sumOf(records: Run[], measure: (box: Box) => number): number {
  let sum = 0;
  for (const { head, tail } of records) sum += tail.reduce((all, box) => all + measure(box), measure(head));
  return sum;
}

/** Many records with many values score highest. The root of their size favours cards over the rows of their grid. */
function scoreOf(count: number, size: number, width: number): number {
  return (count - 0.9) * Math.sqrt(Math.min(size / count, 300)) * Math.max(0, Math.min(width, 8) - 0.9) ** 1.2;
}

/** Rates the lists of one page. */
export class Judge {
  /** For each box, the length of the page's content that comes before it. */
  readonly #before: number[] = [0];
  readonly #headline: number;

  constructor(
    readonly page: Outline,
    readonly zones: Zone[],
  ) {
    for (const { index, ownSize } of page.boxes)
      this.#before.push((this.#before[index] as number) + (zones[index] === "content" ? ownSize : 0));
    this.#headline = page.boxes.find(({ tag, size }) => tag === "h1" && size > 0)?.index ?? 0;
  }

  /** The records' share of the content. Text after them counts for less, as a shop's notes on a category do. */
  #shareOf(records: Run[], size: number): number {
    const [start, end] = [(records[0] as Run).head.index, (records.at(-1) as Run).head.last + 1];
    const [before, through, all] = [start, end, -1].map((at) => this.#before.at(at)) as [number, number, number];
    const between = Math.max(0, through - before - size);
    return size / (size + before + between + (all - through) * (this.#headline >= end ? 1 : 0.3) + 1);
  }

  #weightOf(records: Run[]): number {
    return records.reduce((sum, { head }) => sum + ZONE_WEIGHTS[this.zones[head.index] as Zone], 0) / records.length;
  }

  #hasOwnLink({ head, tail }: Run): boolean {
    const isOwnLink = (box: Box) => isLink(box) && !isProse(box.parent as Box);
    return [head, ...tail].some((box) => box.links > 0 && findIn(this.page, box, isOwnLink, 200));
  }

  rateTable(records: Run[], tables: Table[]): Rating {
    const { headers } = tables[0] as Table;
    const sampled = tables
      .slice(0, 20)
      .flatMap(({ rows }) => rows.slice(0, 20))
      .slice(0, 20);
    let width = 0;
    for (const column of headers.slice(0, 20).keys()) {
      const cells = sampled.flatMap(({ cells }) => (cells[column]?.size ? [cells[column]] : []));
      const variety = varietyOf(cells.map((cell) => (cell.size < 100 ? this.page.textOf(cell) : String(cell.index))));
      width += (cells.length / sampled.length) * (0.5 + 0.5 * variety + (cells.some(({ links }) => links) ? 0.5 : 0));
    }
    const [count, size, weight] = [records.length, sumOf(records, (box) => box.size), this.#weightOf(records)];
    const share = this.#shareOf(records, size);
    if (!headers.some(Boolean))
      return {
        score: 1.3 * weight * scoreOf(count, size, width),
        isMain: weight > 0.5 && count > 2 && share * Math.sqrt(count) > 0.5,
      };
    // Headers say outright that these are records, even if there is only one.
    return {
      score: 2 * weight * scoreOf(count + 1, size, width + 1),
      isMain: weight > 0.15 && (count > 2 || share > 0.05),
    };
  }

  /** Whether a box has so much of the content that the page has little else to show. */
  fillsPage(head: Box): boolean {
    return this.zones[head.index] === "content" && this.#shareOf([{ head, tail: [] }], head.size) > 0.3;
  }

  rateCards(records: Run[], width: number, regularSize: number): Rating {
    const count = records.length;
    const size = Math.max(
      regularSize,
      sumOf(records, (box) => box.size),
    );
    const [links, images] = [sumOf(records, (box) => box.links), sumOf(records, (box) => box.images)];
    const linkSize = sumOf(records, (box) => box.linkSize);
    const isMenu = width < 5 && images < count / 2 && linkSize > size * 0.7 && size < links * 25;
    // A link as long as a headline is a record even if nothing stands beside it, as in a list of documents.
    const headlines = linkSize > size * 0.7 && linkSize > links * 35 ? 1 : 0;
    const sampled = records.slice(0, 20);
    const linked = sampled.filter((record) => this.#hasOwnLink(record)).length / sampled.length;
    const weight = this.#weightOf(records);
    // Long passages with no link of their own are more often the sections of an article.
    const likeness =
      (regularSize / size) * (linked + (1 - linked) * (size / count > 400 ? 0.35 : 0.7)) * (isMenu ? 0.2 : 1);
    // The less the records look like records, the more of the page they must be.
    const evidence = (Math.min(width + headlines, 6) - 1.1) * Math.min(count - 1, 20) ** 0.6 * likeness ** 2;
    const isMain = weight > 0.5 && evidence * this.#shareOf(records, size) ** 1.5 >= 0.8;
    return { score: scoreOf(count, regularSize, width) * likeness * weight, isMain };
  }
}
