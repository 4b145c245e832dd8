import type { Fields } from "../../record.ts";
import type { Settings } from "../options.ts";
import { comparedIn, essenceOf } from "./keys.ts";

/** In the lasting storage, before the row's id. */
export const ROW = "row ";

/** One key's place in the table. */
export interface Row {
  /** What the table has: one item, or for those with no key, every one that has these values. */
  items: Fields[];
  /** The items that each page has for this row, by the page's id. `true` stands for the same as `items`. */
  pages: Record<string, Fields[] | true>;
  /** When the run began that found it on no page, though some were not read. */
  missingSince?: number;
  movedTo?: string;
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
    .map((item) => ({ item, text: `${essenceOf(item, settings)} ${item.url}` }))
    .sort((a, b) => compareTexts(a.text, b.text));
  const isClash = new Set(items.map((item) => essenceOf(item, settings))).size > 1;
  return { item: ranked[0]?.item as Fields, isClash };
}

/** The old values of the fields that differ, or `undefined` if none does. */
export function differences(before: Fields, now: Fields, settings: Settings): Fields | undefined {
  const names = new Set([...comparedIn(before, settings), ...comparedIn(now, settings)]);
  const differing = [...names].filter((name) => JSON.stringify(before[name]) !== JSON.stringify(now[name]));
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
