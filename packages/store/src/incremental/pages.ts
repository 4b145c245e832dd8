import type { Harvest, Page, RequestInit } from "@crawl/core";
import { type PageSummary, summaryOf } from "../checks/summary.ts";
import { digest } from "../digest.ts";
import type { Fields } from "../record.ts";
import { type Comparison, comparePage, hashOf, type Reading, readingOf } from "./changes.ts";
import type { Feed } from "./feed.ts";
import { gonePages } from "./gone.ts";
import { lastmodOf } from "./lastmod.ts";
import { linkOf, type Memory } from "./memory.ts";
import { keyOf } from "./rows/keys.ts";
import { type Touch, touchesOf, writeTouches } from "./rows/touches.ts";
import type { Run } from "./watcher.ts";

const GONE_A_COMMIT = 1000;

/** What was made of a page. It is remembered only once the page has passed every hook. */
interface Extracted extends Comparison {
  before: Memory | undefined;
  reading: Reading;
  hash: string | undefined;
  /** It has no items for now, but may get them back later in this crawl. */
  emptied: boolean;
  touches: Touch[];
  links: readonly RequestInit[];
}

const values = ({ filled }: PageSummary): number =>
  Object.entries(filled).reduce((sum, [name, count]) => (name === "url" ? sum : sum + count), 0);
const leadsOn = ({ links }: Memory): boolean => links.some(({ resource }) => !resource);

/** A page that has lost most of its values, or all its links, may be an error page with status 200. */
function doubtOf(before: Memory | undefined, now: Memory): number | undefined {
  if (!before?.summary || !now.summary) return undefined;
  const [had, has] = [values(before.summary), values(now.summary)];
  if (has * 2 <= had && had > 0) return now.checkedAt;
  if (leadsOn(before) && !leadsOn(now)) return now.checkedAt;
  return before.content === now.content && leadsOn(before) === leadsOn(now) ? before.doubtedAt : undefined;
}

/** Compares each page with its memory, and then remembers it. With a key, it only notes which rows need a look. */
export class Pages {
  readonly #run: Run;
  readonly #feed: Feed;
  readonly #extracted = new WeakMap<Page, Extracted>();
  #gone: ReturnType<typeof gonePages> | undefined;
  #touched = 0;
  #hasWarned = { ofGone: false, ofField: false };

  constructor(run: Run, feed: Feed) {
    this.#run = run;
    this.#feed = feed;
  }

  async extract(page: Page, harvest: Harvest<unknown>): Promise<void> {
    if (harvest.failed) return;
    const { context, memories, key, ignored } = this.#run;
    const before = await memories.recall(page.request);
    const reading = readingOf(page, harvest.items, before);
    const { records, content } = reading;
    this.#checkNames(records[0]);
    const outdated = page.request.outdated === true;
    const emptied = records.length === 0 && before?.hash !== undefined && page.provisional === true;
    const isSame = emptied || (before?.id !== undefined && content === before.content);
    const hash = isSame ? before.hash : records.length > 0 ? hashOf(records, ignored) : undefined;
    const earlier = isSame ? [] : await memories.itemsOf(before);
    // The stored hash may be from a run that ignored other fields.
    const isAlike = hash === before?.hash || (earlier.length > 0 && hash === hashOf(earlier, ignored));
    let comparison: Comparison = { items: [] };
    let touches: Touch[] = [];
    if (key.length === 0 && !emptied) {
      const isLost = before !== undefined && memories.isLost(before);
      const options = { hasChanged: !isAlike || outdated, isLost, maxItems: context.capacity.items };
      comparison = comparePage(reading, before, options);
    } else if (!emptied && (!isSame || outdated)) {
      const wasGiven = before?.hash !== undefined && before.id === undefined ? (isAlike ? "same" : "other") : undefined;
      touches = touchesOf(outdated ? [] : earlier, reading.storable, this.#run, { wasGiven });
      if (outdated) touches.unshift(...touchesOf(earlier, [], this.#run));
      // No rows are known of a page that an older version remembers, so it goes as a whole.
      if (wasGiven && records.length === 0) comparison.items = [{ url: reading.url, change: "gone" }];
    }
    this.#extracted.set(page, { ...comparison, before, reading, hash, emptied, touches, links: harvest.links });
    harvest.items = key.length > 0 ? [...comparison.items, ...reading.unfit] : comparison.items;
  }

  /** Comes just before the page's items are counted against their limit. */
  remember(page: Page): void {
    const extracted = this.#extracted.get(page);
    if (!extracted) return;
    const { context, memories, meetings, round } = this.#run;
    const { request } = page;
    const { before, reading, emptied, touches, items, givenBefore = 0 } = extracted;
    const memory = this.#memoryOf(page, extracted);
    const room = Math.max(0, context.capacity.items - context.stats.items);
    if (items.length > room) memory.given = givenBefore + room;
    if (memory.content !== before?.content) memories.keepItems(memory, reading.storable, request);
    writeTouches(context, memory, touches, request);
    memories.keep(request, memory);
    meetings.meet(request, emptied ? "gone" : "seen", request);
    round.noteRedirects(request);
    this.#feed.note(items.slice(0, room));
    // Keyed changes are given at the end, so the engine cannot count them against the limit.
    this.#touched += touches.length;
    if (this.#touched >= context.capacity.items && context.stats.queued > 0) context.stop("max-items");
  }

  /** Forgets the next batch of gone pages, and gives their items. It gives `undefined` when there are no more. */
  async nextGone(): Promise<Fields[] | undefined> {
    const { context, memories, seeds, key } = this.#run;
    this.#gone ??= gonePages(context, seeds);
    const items: Fields[] = [];
    for (;;) {
      const { done, value } = await this.#gone.next();
      if (done && value && !this.#hasWarned.ofGone) context.logger.warn(value);
      if (done) {
        this.#hasWarned.ofGone ||= value !== undefined;
        this.#gone = undefined;
        return items.length > 0 ? items : undefined;
      }
      const { memory, movedTo } = value;
      const hasRows = key.length > 0 && memory.id !== undefined;
      if (hasRows) writeTouches(context, memory, touchesOf(await memories.itemsOf(memory), [], this.#run, { movedTo }));
      else if (memory.hash !== undefined) {
        const item = { url: memory.url, change: "gone", ...(movedTo && { movedTo }) };
        // One that the limit on items has no room for ends the run, and is left for the next.
        if (context.stats.items + items.push(item) > context.capacity.items) return items;
        if (!movedTo) this.#feed.noteGone(memory.summary?.items ?? 1, memory.url);
        this.#feed.note([item]);
      }
      memories.forget(value.key, memory);
      if (items.length === GONE_A_COMMIT) return items;
    }
  }

  dispose(): unknown {
    return this.#gone?.return(undefined);
  }

  #memoryOf(page: Page, { before, reading, hash, emptied, links }: Extracted): Memory {
    const { context, round, seeds, recipe, key } = this.#run;
    const checkedAt = Date.now();
    const id = before?.id ?? digest(`${checkedAt} ${context.keyOf(page.request)}`).slice(0, 12);
    const content = emptied ? before?.content : reading.content;
    const memory: Memory = { url: reading.url, hash, links: links.map(linkOf), checkedAt, seeds, recipe, id, content };
    const isSame = before?.id !== undefined && content === before.content;
    memory.summary = isSame ? before.summary : summaryOf(reading.storable);
    if (memory.summary && !emptied)
      memory.summary.keyless = key.length > 0 ? reading.storable.filter((item) => !keyOf(item, key)).length : undefined;
    // A page may be read twice in a run.
    if (before && before.checkedAt >= round.runBegan) memory.previous = before.previous;
    if (memory.previous === undefined && !isSame) memory.previous = before?.summary ?? null;
    memory.doubtedAt = doubtOf(before, memory);
    if (emptied) memory.emptied = true;
    if (page.provisional) return memory;
    const { etag, "last-modified": lastModified } = page.headers;
    return Object.assign(memory, { lastmod: lastmodOf(page.request), etag, lastModified });
  }

  #checkNames(item: Fields | undefined): void {
    const name = item && (this.#run.key.length > 0 ? ["change", "before"] : ["change"]).find((each) => each in item);
    if (!name || this.#hasWarned.ofField) return;
    this.#hasWarned.ofField = true;
    this.#run.context.logger.warn(
      `An incremental crawl overwrites the items' "${name}". Give that field another name.`,
    );
  }
}
