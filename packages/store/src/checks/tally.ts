import type { PageSummary } from "./summary.ts";

/** Figures of a table of items. */
export interface Figures {
  items: number;
  /** For each field, the share of the items that have a value in it, from 0 to 1. */
  fill: Record<string, number>;
}

/** The pages that have one text. */
interface Group {
  checksum: number;
  pages: number;
  url: string;
}

/** The sum of pages' summaries. It is JSON, and its size does not grow with the site. */
export interface Tally {
  items: number;
  /** Pages that have items. */
  pages: number;
  /** Those among them whose items have no words, but only such values as prices and codes. */
  wordless?: number;
  filled: Record<string, number>;
  /** For each field, a page on which it is empty. */
  emptyOn: Record<string, string>;
  /** The commonest texts, for each of a summary's two checksums. */
  groups: [Group[], Group[]];
  /** A page to look at: one with no items, or else the first. */
  sample?: { url: string; isEmpty: boolean };
}

/** How many texts are counted at a time. Any that a fifth of the pages share is among them, short by 3% of the pages at most. */
const GROUPS = 32;
/** Items whose keys are data would otherwise give a field each. */
const MAX_FIELDS = 200;

export const newTally = (): Tally => ({ items: 0, pages: 0, filled: {}, emptyOn: {}, groups: [[], []] });

/** Reads only the table's own keys, since a field may be named "constructor". */
export const valueAt = <T>(table: Record<string, T>, name: string): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

/** Adds items to the counts of filled fields. */
export function addFields(tally: Tally, { items, filled }: PageSummary, url: string | undefined): void {
  tally.items += items;
  for (const [name, count] of Object.entries(filled)) {
    const before = valueAt(tally.filled, name);
    if (before === undefined && Object.keys(tally.filled).length >= MAX_FIELDS) continue;
    tally.filled[name] = (before ?? 0) + count;
    if (count < items && url !== undefined && !Object.hasOwn(tally.emptyOn, name)) tally.emptyOn[name] = url;
  }
}

/** Adds a page to the counts of pages that say the same. This is the frequent-items method of Misra and Gries. */
export function addText(tally: Tally, { items, text }: Omit<PageSummary, "filled">, url: string): void {
  if (!tally.sample || (items === 0 && !tally.sample.isEmpty)) tally.sample = { url, isEmpty: items === 0 };
  if (items > 0) tally.pages++;
  if (items > 0 && !text) tally.wordless = (tally.wordless ?? 0) + 1;
  for (const kind of [0, 1] as const) {
    const [groups, checksum] = [tally.groups[kind], text?.[kind]];
    if (checksum === undefined) return;
    const group = groups.find((each) => each.checksum === checksum);
    if (group) group.pages++;
    else if (groups.length < GROUPS) groups.push({ checksum, pages: 1, url });
    else tally.groups[kind] = groups.filter((each) => --each.pages > 0);
  }
}

export function addPage(tally: Tally, summary: PageSummary, url: string): void {
  addFields(tally, summary, url);
  addText(tally, summary, url);
}

export const largestGroup = ({ groups }: Tally, kind: 0 | 1): Group | undefined =>
  groups[kind].toSorted((a, b) => b.pages - a.pages)[0];

export const figuresOf = ({ items, filled }: Tally): Figures => ({
  items,
  fill: Object.fromEntries(
    Object.entries(filled).map(([name, count]) => [name, Math.floor((count / items) * 1e4) / 1e4]),
  ),
});
