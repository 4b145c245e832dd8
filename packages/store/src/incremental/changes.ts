import type { Page } from "@crawl/core";
import { digest } from "../digest.ts";
import { asRecord, type Fields } from "../record.ts";
import type { Memory } from "./memory.ts";

/** What an incremental crawl adds to each item. With no key, a gone page gives only `{ url, change }`. */
export type Change = "new" | "changed" | "gone";

/** What a page has now. */
export interface Reading extends Pick<Memory, "url" | "content"> {
  /** Its items, under the URL that the user knows the page by. */
  records: Fields[];
  /** Those that JSON can hold, and those that it cannot. The exporters report the second kind. */
  storable: Fields[];
  unfit: Fields[];
}

/** What a page gives in place of its items. */
export interface Comparison {
  items: Fields[];
  /** How many of its items earlier runs gave, if these are the rest. */
  givenBefore?: number;
}

function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

export function readingOf(page: Page, found: readonly unknown[], before: Memory | undefined): Reading {
  const url = before?.hash !== undefined && page.request.key === undefined ? before.url : page.url;
  const records = found
    .map(asRecord)
    .map((item) => (url !== page.url && item.url === page.url ? { ...item, url } : item));
  const json = jsonOf(records);
  const unfit = json === undefined ? records.filter((item) => jsonOf(item) === undefined) : [];
  const storable = json === undefined ? records.filter((item) => jsonOf(item) !== undefined) : records;
  const content = records.length > 0 ? digest(json ?? JSON.stringify(storable)) : undefined;
  return { url, content, records, storable, unfit };
}

/** The same for items that differ only in the `ignored` keys. */
export function hashOf(items: readonly Fields[], ignored: readonly string[]): string {
  const blanks = Object.fromEntries(ignored.map((key) => [key, undefined]));
  return digest(`[${items.map((item) => jsonOf(Object.assign({}, item, blanks)) ?? "null").join(",")}]`);
}

interface CompareOptions {
  /** Whether the items differ from the remembered ones in a way that counts. */
  hasChanged: boolean;
  /** An output lacks what was given before. */
  isLost: boolean;
  maxItems: number;
}

/** With no key, items have no identity of their own. So a page that has changed gives all of them, to replace its earlier ones. */
export function comparePage(
  { url, records }: Reading,
  before: Memory | undefined,
  options: CompareOptions,
): Comparison {
  const isKnown = before?.hash !== undefined;
  if (records.length === 0) return { items: isKnown ? [{ url, change: "gone" }] : [] };
  const marked = (change: Change): Fields[] => records.map((item) => Object.assign({}, item, { change }));
  if (!isKnown || options.hasChanged) return { items: marked(isKnown ? "changed" : "new") };
  const { given } = before;
  // The page has more items than the limit, so each run gives the next part.
  if (given !== undefined && records.length > options.maxItems)
    return { items: marked("new").slice(given), givenBefore: given };
  return { items: given !== undefined ? marked("changed") : options.isLost ? marked("new") : [] };
}
