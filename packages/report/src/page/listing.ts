import { printable } from "@crawl/core";

/** A rule, or another heading that rows are listed under. */
export interface Group {
  name: string;
  tone: "error" | "warning" | "info";
  /** Why its rows matter, and what to do about them. */
  why: string;
  how?: string;
}

export interface Row {
  url: string;
  detail: string;
  /** Some of the pages that refer to it, with the link text on each, and how many there are. */
  from?: readonly string[];
  texts?: readonly string[];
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
const KEPT_OF_INFO = 5000;
const LONGEST = 2100;
const ITEMS_A_PIECE = 500;

/** JSON with no `<`, so that no text in it can end the script element that holds it. */
const scriptJson = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

function* joined(items: string[], toJson: (item: string) => string): Generator<string> {
  for (let at = 0; at < items.length; at += ITEMS_A_PIECE)
    yield (at > 0 ? "," : "") +
      items
        .slice(at, at + ITEMS_A_PIECE)
        .map(toJson)
        .join();
}

/** A report's rows, packed for the page's script: each string is stored once, and named by its place. */
export class Listing {
  readonly groups: Tally[] = [];
  /** Of the fresh errors whose referring pages are all known, how many are on each. */
  readonly errorsByPage = new Map<string, number>();
  readonly #origin: string;
  readonly #strings = new Map<string, number>();
  readonly #rows: string[] = [];

  /** URLs on `origin`, the site's own, are shown as paths. */
  constructor(origin: string) {
    this.#origin = origin;
  }

  short(url: string): string {
    return url.startsWith(`${this.#origin}/`) ? url.slice(this.#origin.length) : url;
  }

  /** Groups are shown in the order that they are first named in. Gives the group's place. */
  declare(group: Group): number {
    const index = this.groups.findIndex(({ name }) => name === group.name);
    return index < 0 ? this.groups.push({ ...group, count: 0, kept: 0, fresh: 0, worst: [] }) - 1 : index;
  }

  add(group: Group, { url, detail, from = [], texts = [], count = from.length, known = false }: Row): void {
    const index = this.declare(group);
    const tally = this.groups[index] as Tally;
    if (!known) this.#rank(tally, url, count, from);
    const room = group.tone === "info" ? KEPT_OF_INFO : this.#rows.length < KEPT ? Infinity : KEPT_OF_ANY_GROUP;
    if (tally.count++ >= room) return;
    tally.kept++;
    const referrers = from.flatMap((page, at) => [this.#place(page), this.#place(texts[at] ?? "")]);
    this.#rows.push(JSON.stringify([index, this.#place(url), this.#place(detail), count, Number(known), ...referrers]));
  }

  /** In pieces, since the whole can be tens of megabytes. */
  *json(): Generator<string> {
    const shown = (text: string): string => printable(text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);
    const groups = this.groups.map(({ name, tone, why, how }) => ({ name, tone, why, how }));
    yield `{"origin":${scriptJson(this.#origin)},"groups":${scriptJson(groups)},"strings":[`;
    yield* joined([...this.#strings.keys()], (text) => scriptJson(shown(text)));
    yield '],"rows":[';
    yield* joined(this.#rows, (row) => row);
    yield "]}";
  }

  #rank(tally: Tally, url: string, count: number, from: readonly string[]): void {
    tally.fresh++;
    tally.worst = [...tally.worst, { url, count }].sort((a, b) => b.count - a.count).slice(0, WORST_KEPT);
    if (tally.tone !== "error" || count > from.length) return;
    for (const page of from) this.errorsByPage.set(page, (this.errorsByPage.get(page) ?? 0) + 1);
  }

  #place(text: string): number {
    if (!this.#strings.has(text)) this.#strings.set(text, this.#strings.size);
    return this.#strings.get(text) as number;
  }
}
