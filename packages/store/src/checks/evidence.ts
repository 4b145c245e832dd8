import type { Context, Hooks, Page } from "@crawl/core";
import { asRecord } from "../record.ts";
import { filledOf, type PageSummary, textOf } from "./summary.ts";
import { addFields, addText, newTally, type Tally } from "./tally.ts";

/** What a run is judged by. */
export interface Evidence {
  /** The whole table, as it would be published. */
  table: Tally;
  /** How many items it has. */
  items: number;
  /** What only an incremental run knows. */
  changes?: {
    added: number;
    /** Items that are gone, other than with a page that has moved, and the address of one. */
    gone: { items: number; url?: string };
    /** The known pages that this run checked: as they were, and as they are. */
    checked: { before: Tally; now: Tally };
    /**
     * How many of the table's items are on pages that this run got to, and a sign that something stood in its way, such as
     * a redirect to a maintenance page. A run that met a limit has no such figure.
     */
    reached?: { items: number; obstacle?: string };
  };
}

const TALLY = "tally";
/**
 * The tally is stored with each of the first so many items, and then once in so many. After a kill its shares may lack
 * the last few. The count of items comes from the stats, and is exact.
 */
const ITEMS_A_SAVE = 100;

/** Gathers the evidence of a run that is not incremental, from its items. */
export async function watchItems({ storage, stats }: Context): Promise<{ hooks: Hooks; evidence: () => Evidence }> {
  const table = (await storage.get<Tally>(TALLY)) ?? newTally();
  const texts = new WeakMap<Page, Omit<PageSummary, "filled">>();
  const hooks: Hooks = {
    extract: (page, { items }) => void texts.set(page, { items: items.length, text: textOf(items) }),
    afterCrawl: () => storage.set(TALLY, table),
    on: {
      page: ({ page }) => addText(table, texts.get(page) ?? { items: 0 }, page.url),
      item({ item }) {
        const { url } = asRecord(item);
        addFields(table, { items: 1, filled: filledOf([item]) }, typeof url === "string" ? url : undefined);
        if (table.items < ITEMS_A_SAVE || table.items % ITEMS_A_SAVE === 0) storage.set(TALLY, table);
      },
    },
  };
  return { hooks, evidence: () => ({ table, items: stats.items }) };
}
