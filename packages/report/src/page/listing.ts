import { jsonPieces, type Strings, scriptJson } from "./strings.ts";

/** A rule, or another heading that rows are listed under. */
export interface Group {
  name: string;
  tone: "error" | "warning" | "info";
  /** Why its rows matter, and what to do about them. */
  why: string;
  how?: string;
  /** Only the first page that referred to each URL is known. */
  firstOnly?: boolean;
}

export interface Row {
  url: string;
  detail: string;
  /** How many pages refer to it. */
  count?: number;
  /** Whether the baseline has it. */
  known?: boolean;
}

/** A group with how many rows it has, how many of them the page holds, and how many the baseline lacks. */
export interface Tally extends Group {
  count: number;
  kept: number;
  fresh: number;
  /** The fresh rows that most pages refer to. */
  worst: { url: string; count: number }[];
}

const WORST_KEPT = 5;
/** Past this many rows the file would be slow to open, so each further group gets only its first few. */
const KEPT = 100_000;
const KEPT_OF_ANY_GROUP = 1000;
export const KEPT_OF_INFO = 5000;
/** How many runs of referring pages are kept, for errors and for all other rows. A link on every page is one run. */
const RUNS_KEPT = { errors: 2_000_000, others: 1_000_000 };
/** A page often links to a URL in its header, its text and its footer, and each may continue a run of its own. */
const OPEN_RUNS = 4;
const RUN = 3;

/** `[group, url, detail, count, known]`, and then `first, length, text` for each run of consecutive `sources`. */
type Packed = number[];
const RUNS_START = 5;

/** A report's rows, packed for the page's script. */
export class Listing {
  readonly groups: Tally[] = [];
  /** How many of the fresh errors are on each page. */
  readonly errorsByPage = new Map<string, number>();
  readonly strings: Strings;
  readonly #rows: Packed[] = [];
  /** By group's name, and then by URL. */
  readonly #rowsByUrl = new Map<string, Map<string, Packed>>();
  /** The referring pages, as places in `strings`. */
  readonly #sources: number[] = [];
  readonly #room = { ...RUNS_KEPT };

  constructor(strings: Strings) {
    this.strings = strings;
  }

  /** Groups are shown in the order that they are first named in. Gives the group's place. */
  declare(group: Group): number {
    const index = this.groups.findIndex(({ name }) => name === group.name);
    if (index >= 0) return index;
    this.#rowsByUrl.set(group.name, new Map());
    return this.groups.push({ ...group, count: 0, kept: 0, fresh: 0, worst: [] }) - 1;
  }

  add(group: Group, { url, detail, count = 0, known = false }: Row): void {
    const index = this.declare(group);
    const tally = this.groups[index] as Tally;
    if (!known) {
      tally.fresh++;
      tally.worst = [...tally.worst, { url, count }].sort((a, b) => b.count - a.count).slice(0, WORST_KEPT);
    }
    const room = group.tone === "info" ? KEPT_OF_INFO : this.#rows.length < KEPT ? Infinity : KEPT_OF_ANY_GROUP;
    if (tally.count++ >= room) return;
    tally.kept++;
    const row = [index, this.strings.url(url), this.strings.sentence(detail), count, Number(known)];
    this.#rows.push(row);
    this.#rowsByUrl.get(group.name)?.set(url, row);
  }

  /** Adds a page's links to the URLs of rows. Call it once for each page, in alphabetical order, after `add`. */
  refer(page: string, links: Iterable<{ rule: string; url: string; text: string }>): void {
    const source = this.#sources.push(this.strings.url(page)) - 1;
    const errors = new Set<Packed>();
    for (const { rule, url, text } of links) {
      const row = this.#rowsByUrl.get(rule)?.get(url);
      if (!row) continue;
      const isError = this.groups[row[0] as number]?.tone === "error";
      if (isError && !row[4]) errors.add(row);
      this.#addToRuns(row, source, text, isError ? "errors" : "others");
    }
    if (errors.size > 0) this.errorsByPage.set(page, errors.size);
  }

  /** The members `groups`, `sources` and `rows` of a JSON object. */
  *json(): Generator<string> {
    const groups = this.groups.map(({ name, tone, why, how, firstOnly }) => ({ name, tone, why, how, firstOnly }));
    yield `"groups":${scriptJson(groups)},"sources":${scriptJson(this.#sources)},"rows":`;
    yield* jsonPieces(this.#rows);
  }

  #addToRuns(row: Packed, source: number, text: string, budget: keyof typeof RUNS_KEPT): void {
    if (this.#room[budget] === 0 && row.length === RUNS_START) return;
    const place = this.strings.text(text);
    for (let at = row.length - RUN; at >= Math.max(RUNS_START, row.length - RUN * OPEN_RUNS); at -= RUN) {
      const next = (row[at] as number) + (row[at + 1] as number);
      if (row[at + 2] !== place || next < source) continue;
      if (next === source) (row[at + 1] as number)++;
      return;
    }
    if (this.#room[budget] === 0) return;
    this.#room[budget]--;
    row.push(source, 1, place);
  }
}
