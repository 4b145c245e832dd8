import type { Source } from "@crawl/html";
import { readDate, readNumber } from "@crawl/html/values";
import { type List, listsOf } from "../rows/lists.ts";
import { type Box, type Outline, outlineOf } from "../rows/outline.ts";
import { recordsOf } from "../rows/records.ts";
import type { Run } from "../rows/runs.ts";
import { type Candidate, lettersOf } from "./read.ts";
import { type Kind, type Spot, Spots } from "./spots.ts";
import { COSTS, sharesWord } from "./steps.ts";
import { type Path, pathsOf } from "./structured.ts";

/** The lists that are considered. A page's lesser ones are its menus and the parts of its records. */
const MAX_LISTS = 40;

/** What is known about a page. Each part is worked out when it is first needed. */
export class Study {
  readonly page: Outline;
  readonly spots: Spots;
  #lists: List[] | undefined;
  #paths: Path[] | undefined;
  readonly #records = new Map<List, Run[]>();

  constructor(readonly source: Source) {
    this.page = outlineOf(source);
    this.spots = new Spots(this.page);
  }

  get lists(): List[] {
    this.#lists ??= listsOf(this.page).slice(0, MAX_LISTS);
    return this.#lists;
  }

  get paths(): Path[] {
    this.#paths ??= pathsOf(this.source);
    return this.#paths;
  }

  recordsOf(list: List): Run[] {
    const records =
      this.#records.get(list) ?? recordsOf(this.page, list).toSorted((a, b) => a.head.index - b.head.index);
    this.#records.set(list, records);
    return records;
  }

  /** The record of a list that a spot is in. */
  recordAt(list: List, { box, piece }: Spot): Run | undefined {
    const records = this.recordsOf(list);
    // Loose text belongs to the link before it.
    const index =
      (records[0]?.end && piece && box.children.find(({ element }) => element === piece.prev)?.index) || box.index;
    let [low, high] = [0, records.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((records[middle] as Run).head.index <= index) low = middle + 1;
      else high = middle;
    }
    const record = records[low - 1];
    const holds = ({ index: first, last }: Box) => index >= first && index <= last;
    return record && (holds(record.head) || record.tail.some(holds)) ? record : undefined;
  }

  /** The fields outside the visible page that may give a value. */
  pathsTo(value: string | number, kind: Kind, hint: string): Candidate[] {
    const letters = lettersOf(String(value));
    function mayGive(written: string): boolean {
      if (kind === "number") return written.length < 40 && readNumber(written) === value;
      if (kind === "date") return written.length < 60 && readDate(written)?.slice(0, 7) === String(value).slice(0, 7);
      return kind === "url" ? written.length > 1 && String(value).endsWith(written) : lettersOf(written) === letters;
    }
    const found = this.paths.filter((path) => mayGive(String(path.value))).slice(0, 30);
    const hinted = found.map(({ selector, cost }) => ({
      selector,
      cost: cost - (sharesWord(hint, selector.split(".").at(-1) ?? "") ? 0.4 : 0),
    }));
    return kind === "text" ? [...hinted, { selector: "//title", cost: COSTS.plain + 3 }] : hinted;
  }
}
