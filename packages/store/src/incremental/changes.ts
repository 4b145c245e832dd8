import { createHash } from "node:crypto";
import type { Page } from "@crawl/core";
import type { Memory } from "./memory.ts";

/** What an incremental crawl adds to each item. A gone page gives only `{ url, change }`. */
export type Change = "new" | "changed" | "gone";

/** What a page gives in place of its items, and what is to be remembered of them. */
export interface Comparison extends Pick<Memory, "url" | "hash" | "emptied"> {
  items: unknown[];
  /** How many of its items earlier runs gave, if these are the rest. */
  givenBefore?: number;
}

interface Terms {
  ignoreKeys: readonly string[];
  /** An output lacks what was given before. */
  isLost: boolean;
  maxItems: number;
}

export const digest = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 22);

/** Items have no identity of their own, so a page that has changed gives all of them, to replace its earlier ones. */
export function compare(page: Page, found: unknown[], before: Memory | undefined, terms: Terms): Comparison {
  const isKnown = before?.hash !== undefined;
  const url = isKnown && page.request.key === undefined ? before.url : page.url;
  if (found.length === 0) {
    if (isKnown && isProvisional(page)) return { url, hash: before.hash, emptied: true, items: [] };
    return { url, items: isKnown ? [{ url, change: "gone" }] : [] };
  }
  const records = found
    .map(asRecord)
    .map((item) => (url !== page.url && item.url === page.url ? { ...item, url } : item));
  const hash = hashOf(records, terms.ignoreKeys);
  const marked = (change: Change): object[] => records.map((item) => Object.assign({}, item, { change }));
  if (hash !== before?.hash) return { url, hash, items: marked(isKnown ? "changed" : "new") };
  const { given } = before;
  // No run could give them all at once.
  if (given !== undefined && records.length > terms.maxItems)
    return { url, hash, items: marked("new").slice(given), givenBefore: given };
  return { url, hash, items: given !== undefined ? marked("changed") : terms.isLost ? marked("new") : [] };
}

/** Whether it gives items depends on other pages, and it may be fetched again in this crawl for them. */
export const isProvisional = (page: Page): boolean => (page as { provisional?: boolean }).provisional === true;

const asRecord = (item: unknown): Record<string, unknown> =>
  typeof item === "object" && item !== null ? (item as Record<string, unknown>) : { value: item };

/** The same for items that differ only in the `ignored` keys. */
function hashOf(items: readonly object[], ignored: readonly string[]): string {
  const blanks = Object.fromEntries(ignored.map((key) => [key, undefined]));
  const essences = items.map((item) => {
    try {
      return JSON.stringify(Object.assign({}, item, blanks));
    } catch {
      // The exporters report an item that is not JSON.
      return "null";
    }
  });
  return digest(`[${essences.join(",")}]`);
}
