import type { Harvest, Page, RequestInit } from "@crawl/core";
import { summaryOf } from "../checks/summary.ts";
import { digest } from "../digest.ts";
import type { Fields } from "../record.ts";
import { type Comparison, comparePage, hashOf, type Reading, readingOf } from "./changes.ts";
import type { Feed } from "./feed.ts";
import { lastmodOf } from "./lastmod.ts";
import { linkOf, type Memory } from "./memory.ts";
import { keyOf } from "./rows/keys.ts";
import { type RowUpdate, updatesOf, writeUpdates } from "./rows/updates.ts";
import type { Run } from "./run.ts";
import { suspectSince } from "./suspect.ts";

/** A page's items beside its memory. */
interface Versions {
  before: Memory | undefined;
  reading: Reading;
  hash: string | undefined;
  /** It has no items for now, but may get them back later in this crawl. */
  emptied: boolean;
  /** Its items are exactly the stored ones. */
  isIdentical: boolean;
  /** Its items differ from the remembered ones in a field that is compared. */
  hasChanged: boolean;
  /** The stored items. They are read only if they are not identical. */
  earlier: Fields[];
}

/** What was made of a page. It is remembered only once the page has passed every hook. */
interface Extracted extends Versions, Comparison {
  updates?: RowUpdate[];
  links: readonly RequestInit[];
}

/** Compares each page with its memory, and then remembers it. With a key, it only notes which rows it has changed. */
export class Pages {
  readonly #run: Run;
  readonly #feed: Feed;
  readonly #extracted = new WeakMap<Page, Extracted>();
  #updatedRows = 0;
  #hasWarnedOfField = false;

  constructor(run: Run, feed: Feed) {
    this.#run = run;
    this.#feed = feed;
  }

  /** Replaces the page's items by its changes. */
  async extract(page: Page, harvest: Harvest<unknown>): Promise<void> {
    if (harvest.failed) return;
    const versions = await this.#versionsOf(page, harvest.items);
    const isKeyed = this.#run.key.length > 0;
    const mustRepeat = page.request.outdated === true;
    this.#checkNames(versions.reading.records[0]);
    const changes = isKeyed ? this.#rowChanges(versions, mustRepeat) : this.#pageChanges(versions, mustRepeat);
    this.#extracted.set(page, { ...versions, ...changes, links: harvest.links });
    harvest.items = isKeyed ? [...changes.items, ...versions.reading.unfit] : changes.items;
  }

  /** It is called just before the page's items are counted against `maxItems`. */
  remember(page: Page): void {
    const extracted = this.#extracted.get(page);
    if (!extracted) return;
    const { context, memories, statuses, pass } = this.#run;
    const { request } = page;
    const { before, reading, emptied, updates = [], items, givenBefore = 0 } = extracted;
    const memory = this.#memoryOf(page, extracted);
    const room = Math.max(0, context.capacity.items - context.stats.items);
    if (items.length > room) memory.given = givenBefore + room;
    if (memory.content !== before?.content) memories.keepItems(memory, reading.storable, request);
    writeUpdates(context, memory, updates, request);
    memories.keep(request, memory);
    statuses.set(request, emptied ? "gone" : "seen", request);
    pass.noteRedirects(request);
    this.#feed.note(items.slice(0, room));
    // Keyed changes are given at the end, so the engine cannot count them against the limit.
    this.#updatedRows += updates.length;
    if (this.#updatedRows >= context.capacity.items && context.stats.queued > 0) context.stop("max-items");
  }

  async #versionsOf(page: Page, items: readonly unknown[]): Promise<Versions> {
    const { memories, ignored, ignoreKeys } = this.#run;
    const before = await memories.recall(page.request);
    const reading = readingOf(page, items, before);
    const { records, content } = reading;
    const emptied = records.length === 0 && before?.hash !== undefined && page.provisional === true;
    if (emptied || (before?.id !== undefined && content === before.content))
      return { before, reading, hash: before.hash, emptied, isIdentical: true, hasChanged: false, earlier: [] };
    const hash = records.length > 0 ? hashOf(records, ignored) : undefined;
    const earlier = await memories.itemsOf(before);
    // The stored hash may be from a run that ignored other fields. Formats 1 and 2 stored no items, and ignored none.
    const isAlike =
      hash === before?.hash ||
      (earlier.length > 0 ? hash === hashOf(earlier, ignored) : before && before.hash === hashOf(records, ignoreKeys));
    return { before, reading, hash, emptied, isIdentical: false, hasChanged: !isAlike, earlier };
  }

  /** `mustRepeat`: the items were given with values that have changed since, such as the path of a download. */
  #pageChanges({ before, reading, emptied, hasChanged }: Versions, mustRepeat: boolean): Comparison {
    if (emptied) return { items: [] };
    const { context, memories } = this.#run;
    const isLost = before !== undefined && memories.isLost(before);
    return comparePage(reading, before, {
      hasChanged: hasChanged || mustRepeat,
      isLost,
      maxItems: context.capacity.items,
    });
  }

  #rowChanges(versions: Versions, mustRepeat: boolean): Pick<Extracted, "items" | "updates"> {
    const { before, reading, emptied, isIdentical, hasChanged, earlier } = versions;
    if (emptied || (isIdentical && !mustRepeat)) return { items: [] };
    const hasUnknownRows = before?.hash !== undefined && before.id === undefined;
    const wasGiven = hasUnknownRows ? (hasChanged ? "other" : "same") : undefined;
    const updates = mustRepeat
      ? [...updatesOf(earlier, [], this.#run), ...updatesOf([], reading.storable, this.#run, { wasGiven })]
      : updatesOf(earlier, reading.storable, this.#run, { wasGiven });
    // Formats 1 and 2 stored no items, so such a page can only be reported gone as a whole.
    const isGone = hasUnknownRows && reading.records.length === 0;
    return { updates, items: isGone ? [{ url: reading.url, change: "gone" }] : [] };
  }

  #memoryOf(page: Page, { before, reading, hash, emptied, links }: Extracted): Memory {
    const { context, pass, seeds, recipe, key } = this.#run;
    const checkedAt = Date.now();
    const id = before?.id ?? digest(`${checkedAt} ${context.keyOf(page.request)}`).slice(0, 12);
    const content = emptied ? before?.content : reading.content;
    const memory: Memory = { url: reading.url, hash, links: links.map(linkOf), checkedAt, seeds, recipe, id, content };
    const isSame = before?.id !== undefined && content === before.content;
    memory.summary = isSame ? before.summary : summaryOf(reading.storable);
    if (memory.summary && !emptied)
      memory.summary.keyless = key.length > 0 ? reading.storable.filter((item) => !keyOf(item, key)).length : undefined;
    // A page may be read twice in a run.
    if (before && before.checkedAt >= pass.runBegan) memory.previous = before.previous;
    if (memory.previous === undefined && !isSame)
      memory.previous = (before?.recipe === recipe && before.summary) || null;
    memory.doubtedAt = suspectSince(before, memory);
    if (emptied) memory.emptied = true;
    if (page.provisional) return memory;
    const { etag, "last-modified": lastModified } = page.headers;
    return Object.assign(memory, { lastmod: lastmodOf(page.request), etag, lastModified });
  }

  #checkNames(item: Fields | undefined): void {
    const name = item && (this.#run.key.length > 0 ? ["change", "before"] : ["change"]).find((each) => each in item);
    if (!name || this.#hasWarnedOfField) return;
    this.#hasWarnedOfField = true;
    this.#run.context.logger.warn(
      `An incremental crawl overwrites the items' "${name}". Give that field another name.`,
    );
  }
}
