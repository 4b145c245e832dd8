import type { Evidence } from "./evidence.ts";
import { largestGroup, type Tally, valueAt } from "./tally.ts";

// Each function gives the sentence that a run is held with, or nothing if it finds no fault.

/** A last run of fewer items is too small to judge by. */
const ENOUGH_ITEMS = 20;
const NEARLY_ALWAYS = 0.9;
const MOSTLY_EMPTY = 0.5;
/** So many pages, and this share of all, must say the same; and it must be several times as many as before. */
const SAME = { pages: 10, share: 0.2, growth: 3 };
/** These come from sitemaps and links, so they say nothing of whether a page was read well. */
const HOW_FOUND = new Set(["lastmod", "referrer"]);

const number = (amount: number): string => amount.toLocaleString("en-US");
const percent = (share: number): string => `${Math.floor(share * 100)}%`;
const asOn = (url: string | undefined): string => (url === undefined ? "" : `, as on ${url}`);
const emptyOn = (tally: Tally, name: string): string | undefined => valueAt(tally.emptyOn, name) ?? tally.sample?.url;

export function tooFewItems({ items, table }: Evidence, minItems: number): string | undefined {
  if (items >= minItems) return undefined;
  const look = table.sample ? ` Look at ${table.sample.url}.` : "";
  return `There are ${number(items)} items, and --min-items asks for ${number(minItems)}.${look}`;
}

export function requiredIsEmpty({ table }: Evidence, name: string): string | undefined {
  const filled = valueAt(table.filled, name) ?? 0;
  if (table.items > 0 && filled / table.items >= NEARLY_ALWAYS) return undefined;
  const counts = `${number(filled)} of ${number(table.items)} items`;
  return `"${name}" is filled in ${counts}, and --require asks for nine in ten. It is empty${asOn(emptyOn(table, name))}.`;
}

export function fieldWentEmpty(before: Tally, now: Tally): string | undefined {
  if (before.items < ENOUGH_ITEMS || now.items === 0) return undefined;
  const emptied = Object.entries(before.filled).flatMap(([name, count]) => {
    const filled = valueAt(now.filled, name) ?? 0;
    const isBroken = count / before.items >= NEARLY_ALWAYS && filled / now.items < MOSTLY_EMPTY && !HOW_FOUND.has(name);
    return isBroken ? { name, share: count / before.items, empty: now.items - filled } : [];
  });
  const [first, ...others] = emptied;
  if (!first) return undefined;
  const counts = `${number(first.empty)} of ${number(now.items)} items${asOn(emptyOn(now, first.name))}`;
  const also = others.length > 0 ? ` The same goes for ${others.map(({ name }) => `"${name}"`).join(", ")}.` : "";
  return `"${first.name}" is empty in ${counts}. In the last good run it was filled in ${percent(first.share)}.${also}`;
}

export function pagesSayTheSame(before: Tally, now: Tally): string | undefined {
  if (before.items < ENOUGH_ITEMS) return undefined;
  for (const kind of [0, 1] as const) {
    const group = largestGroup(now, kind);
    if (!group || group.pages < SAME.pages || group.pages < SAME.share * now.pages) continue;
    // Pages with no words did not differ in their words, so a sale that writes "Sale" on each of them is no breakage.
    const sameBefore = Math.max(largestGroup(before, kind)?.pages ?? 0, before.wordless ?? 0);
    const sharedBefore = sameBefore / Math.max(1, before.pages);
    if (group.pages / now.pages < SAME.growth * sharedBefore) continue;
    const counts = `At least ${number(group.pages)} of ${number(now.pages)} pages`;
    return `${counts} that differed now say the same as ${group.url}. That may be a maintenance page or a bot challenge.`;
  }
  return undefined;
}

/**
 * An incremental run keeps the pages that it cannot get to, so a maintenance page that hides them makes nothing gone.
 * `reachedBefore` is how many items the last good run got to.
 */
export function siteIsHidden({ changes }: Evidence, reachedBefore: number, maxGone: number): string | undefined {
  const { items = 0, obstacle } = changes?.reached ?? {};
  if (!obstacle || reachedBefore < ENOUGH_ITEMS || (reachedBefore - items) / reachedBefore <= maxGone) return undefined;
  const counts = `${number(reachedBefore - items)} of the last good run's ${number(reachedBefore)} items`;
  return `${counts} could not be reached, and ${obstacle}. That may be a maintenance page or a bot challenge.`;
}

/** `itemsBefore` is the size of the last good run's table. */
export function tooManyGone(
  { items, table, changes }: Evidence,
  itemsBefore: number,
  maxGone: number,
): string | undefined {
  const gone = Math.min(itemsBefore, Math.max(itemsBefore - items, changes?.gone.items ?? 0));
  if (itemsBefore < ENOUGH_ITEMS || gone / itemsBefore <= maxGone) return undefined;
  const { sample } = table;
  const url = changes?.gone.url ?? sample?.url;
  const look = sample?.isEmpty ? ` ${sample.url} gave no items.` : url ? ` Look at ${url}.` : "";
  return `${number(gone)} of the last good run's ${number(itemsBefore)} items are gone, which is over --max-gone ${maxGone}.${look}`;
}
