import type { Extension, Match, Page } from "@crawl/core";
import type { Documents } from "../read/documents.ts";
import { itemOf } from "../read/item.ts";
import { type PageNotes, pageNotes } from "../read/page-notes.ts";
import { type Conversions, pageReader } from "../read/reader.ts";
import { ReaderPool } from "../read/reader-pool.ts";
import { type ItemSpec, selectorsOf } from "../read/spec.ts";

/**
 * Stands for the way that a site's pages become items. Raise it when the same page would give other items, so that
 * incremental crawls fetch every page once more.
 */
const RECIPE_VERSION = 2;

/**
 * With this many pages a thread is worth its start-up cost, so one is started as soon as the sitemaps have listed them.
 */
const LARGE_CRAWL = 500;

interface Settings {
  conversions: Conversions;
  documents: Documents | undefined;
  keep: Match | undefined;
  /** Whether the page's links are wanted too. */
  links: boolean;
  threads: number | undefined;
}

/** A site's handler, and the plugin that looks after what it needs during one run. */
export async function pageItems(
  spec: ItemSpec,
  { conversions, documents, keep, links, threads }: Settings,
): Promise<{ parse: (page: Page) => Promise<unknown>; plugin: Extension }> {
  const readHere = await pageReader(spec, conversions);
  const used = Object.entries(conversions).filter(([name]) => selectorsOf(spec).join(" ").includes(`::${name}`));
  // A function cannot be copied to a thread, so fields with a plugin's conversion are read on this one.
  const pool = used.length === 0 ? new ReaderPool(spec, readHere, threads) : undefined;
  let isKept: (url: string) => boolean;
  let notes: PageNotes;

  async function parse(page: Page): Promise<unknown> {
    const wanted = { content: isKept(page.url), links };
    const document = documents && wanted.content && (await documents.read(page));
    if (document) return itemOf(page, document, spec);
    const { content, links: found } = pool ? await pool.read(page, wanted) : readHere(page, wanted);
    page.foundLinks = found && documents ? documents.follow(found) : found;
    notes.note(page, content);
    return content && itemOf(page, content, spec);
  }
  return {
    // An incremental crawl detects a changed job by its handlers' source text, or by their `toJSON` if they have one.
    // This handler's source is the same for every job, so `toJSON` gives its settings.
    parse: Object.assign(parse, { toJSON: () => [RECIPE_VERSION, spec, keep, used, ...(documents?.recipe ?? [])] }),
    plugin: {
      name: "page-items",
      newLinksOnly: true,
      setup({ logger, route, stats }) {
        isKept = route({ match: keep }).matches;
        notes = pageNotes(spec, (message) => logger.warn(message));
        let isKnownLarge = false;
        function source(): void {
          if (isKnownLarge || stats.queued < LARGE_CRAWL) return;
          isKnownLarge = true;
          pool?.grow();
        }
        return { ...notes.hooks, on: { ...notes.hooks.on, source } };
      },
      dispose: () => pool?.close(),
    },
  };
}
