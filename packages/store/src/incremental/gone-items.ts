import type { Fields } from "../record.ts";
import type { Feed } from "./feed.ts";
import { type GonePage, gonePages } from "./gone.ts";
import type { Run } from "./run.ts";

const GONE_A_COMMIT = 1000;

/** The item that reports a whole page gone. It also counts the page's items for the checks. */
export function goneItem({ memory, movedTo }: GonePage, feed: Feed): Fields {
  if (!movedTo) feed.noteGone(memory.summary?.items ?? 1, memory.url);
  return { url: memory.url, change: "gone", ...(movedTo && { movedTo }) };
}

/** Reports the gone pages of a crawl with no key, a batch for each call of the `idle` hook. */
export class GoneItems {
  readonly #run: Run;
  readonly #feed: Feed;
  #pages: ReturnType<typeof gonePages> | undefined;
  #hasWarned = false;

  constructor(run: Run, feed: Feed) {
    this.#run = run;
    this.#feed = feed;
  }

  /** Forgets the next batch of gone pages, and gives their items. It gives `undefined` when there are no more. */
  async next(): Promise<Fields[] | undefined> {
    const { context, memories } = this.#run;
    this.#pages ??= gonePages(this.#run);
    const items: Fields[] = [];
    while (items.length < GONE_A_COMMIT) {
      const { done, value } = await this.#pages.next();
      if (done) {
        if (value && !this.#hasWarned) context.logger.warn(value);
        this.#hasWarned ||= value !== undefined;
        this.#pages = undefined;
        return items.length > 0 ? items : undefined;
      }
      if (value.memory.hash !== undefined) {
        // The engine drops an item that is over the limit, and ends the run. So this page is left for the next run.
        if (context.stats.items + items.length >= context.capacity.items)
          return [...items, { url: value.memory.url, change: "gone" }];
        const item = goneItem(value, this.#feed);
        items.push(item);
        this.#feed.note([item]);
      }
      memories.forget(value.pageKey, value.memory);
    }
    return items;
  }

  dispose(): unknown {
    return this.#pages?.return(undefined);
  }
}
