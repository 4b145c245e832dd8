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
  };
}

const TALLY = "tally";
/** The tally is stored once in so many pages. A kill may leave those out of its shares, but not of the count of items. */
const PAGES_A_SAVE = 50;

/** Gathers the evidence of a run that is not incremental, from its items. */
export async function watchItems({ storage, stats }: Context): Promise<{ hooks: Hooks; evidence: () => Evidence }> {
  const table = (await storage.get<Tally>(TALLY)) ?? newTally();
  const texts = new WeakMap<Page, Omit<PageSummary, "filled">>();
  const hooks: Hooks = {
    extract: (page, { items }) => void texts.set(page, { items: items.length, text: textOf(items) }),
    afterCrawl: () => storage.set(TALLY, table),
    on: {
      page({ page }) {
        addText(table, texts.get(page) ?? { items: 0 }, page.url);
        if (stats.pages % PAGES_A_SAVE === 0) storage.set(TALLY, table);
      },
      item({ item }) {
        const { url } = asRecord(item);
        addFields(table, { items: 1, filled: filledOf([item]) }, typeof url === "string" ? url : undefined);
      },
    },
  };
  return { hooks, evidence: () => ({ table, items: stats.items }) };
}
