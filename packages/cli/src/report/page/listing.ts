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

/** Past this many rows the file would be slow to open, so each further group gets only its first few. */
const KEPT = 100_000;
const KEPT_OF_ANY_GROUP = 1000;
const KEPT_OF_INFO = 5000;
const LONGEST = 2100;

/** A report's rows, packed for the page's script: each string is stored once, and named by its place. */
export class Listing {
  readonly groups: (Group & { count: number; kept: number })[] = [];
  readonly #strings = new Map<string, number>();
  readonly #rows: string[] = [];

  /** Groups are shown in the order that they are first named in. Gives the group's place. */
  declare(group: Group): number {
    const index = this.groups.findIndex(({ name }) => name === group.name);
    return index < 0 ? this.groups.push({ ...group, count: 0, kept: 0 }) - 1 : index;
  }

  add(group: Group, { url, detail, from = [], texts = [], count = from.length, known = false }: Row): void {
    const index = this.declare(group);
    const tally = this.groups[index] as Listing["groups"][number];
    const room = group.tone === "info" ? KEPT_OF_INFO : this.#rows.length < KEPT ? Infinity : KEPT_OF_ANY_GROUP;
    if (tally.count++ >= room) return;
    tally.kept++;
    const referrers = from.flatMap((page, at) => [this.#place(page), this.#place(texts[at] ?? "")]);
    this.#rows.push(JSON.stringify([index, this.#place(url), this.#place(detail), count, Number(known), ...referrers]));
  }

  /** JSON with no `<`, so that no text in it can end the script element that holds it. */
  toJson(): string {
    const shown = (text: string): string => printable(text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);
    const [groups, strings] = [this.groups, Array.from(this.#strings.keys(), shown)].map((part) =>
      JSON.stringify(part),
    );
    return `{"groups":${groups},"strings":${strings},"rows":[${this.#rows}]}`.replaceAll("<", "\\u003c");
  }

  #place(text: string): number {
    if (!this.#strings.has(text)) this.#strings.set(text, this.#strings.size);
    return this.#strings.get(text) as number;
  }
}
