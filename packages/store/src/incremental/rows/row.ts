import { isDeepStrictEqual } from "node:util";
import type { Fields } from "../../record.ts";
import type { Settings } from "../options.ts";
import { comparedIn, comparedText } from "./keys.ts";

/** In the lasting storage, before the row's id. */
export const ROW = "row ";
/** In the lasting storage: how many of the pages' items only repeat a key, and so are not rows of the table. */
export const REPEATS = "repeats";

/** One key's place in the table. */
export interface Row {
  /** What the feed has given: one item. A row with no key has every item that has its values. */
  items: Fields[];
  /** The items that each page has for this row, by the page's id. `true` stands for the same as `items`. */
  pages: Record<string, Fields[] | true>;
  /** When the run began that found it on no page, though some were not read. */
  missingSince?: number;
  movedTo?: string;
}

export const itemsByPage = (row: Row | undefined): Map<string, Fields[]> =>
  new Map(row && Object.entries(row.pages).map(([id, items]) => [id, items === true ? row.items : items]));

export function rowOf(items: Fields[], pages: Map<string, Fields[]>): Row {
  const isSame = (own: Fields[]): boolean => own.length === items.length && own.every((item, n) => item === items[n]);
  return { items, pages: Object.fromEntries(Array.from(pages, ([id, own]) => [id, isSame(own) || own])) };
}

const compareTexts = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/**
 * Chooses among items that share a key. The choice depends on their values alone, so it is the same in every run and in
 * a fresh crawl. Only `preferred` ones are considered, if there are any.
 */
export function choose(
  items: readonly Fields[],
  preferred: readonly Fields[],
  settings: Settings,
): { item: Fields; isClash: boolean } {
  if (items.length === 1) return { item: items[0] as Fields, isClash: false };
  const ranked = (preferred.length > 0 ? preferred : items)
    .map((item) => ({ item, text: `${comparedText(item, settings)} ${item.url}` }))
    .sort((a, b) => compareTexts(a.text, b.text));
  const isClash = new Set(items.map((item) => comparedText(item, settings))).size > 1;
  return { item: ranked[0]?.item as Fields, isClash };
}

/** The old values of the fields that differ, or `undefined` if none does. */
export function differences(before: Fields, now: Fields, settings: Settings): Fields | undefined {
  const names = new Set([...comparedIn(before, settings), ...comparedIn(now, settings)]);
  const differing = [...names].filter((name) => !isDeepStrictEqual(before[name], now[name]));
  return differing.length > 0 ? Object.fromEntries(differing.map((name) => [name, before[name] ?? null])) : undefined;
}

/** The members of the longer list that the shorter has no match for. Those on one page are matched first. */
export function surplus(longer: readonly Fields[], shorter: readonly Fields[]): Fields[] {
  const left = new Map<unknown, number>();
  for (const { url } of shorter) left.set(url, (left.get(url) ?? 0) + 1);
  const unmatched = longer.filter(({ url }) => {
    const count = left.get(url) ?? 0;
    left.set(url, count - 1);
    return count <= 0;
  });
  return unmatched.slice(0, Math.max(0, longer.length - shorter.length));
}
