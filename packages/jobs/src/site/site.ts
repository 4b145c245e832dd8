import type { ChunkOf, ItemOf, Shape } from "../items.ts";
import { defineJob, type Job } from "../job.ts";
import type { Extractor } from "../read/extractor-kinds.ts";
import type { Fields } from "../read/spec.ts";
import type { SiteOptions } from "./options.ts";
import { planSite } from "./plan.ts";

/** What an incremental crawl adds to an item. An item that is `gone` may have no other key than its `url`. */
interface Changed {
  change?: "new" | "changed" | "gone";
  before?: Record<string, unknown>;
  movedTo?: string;
}

/** What `defineSite` gives. */
export type SiteJob<Item = unknown> = Job<Item, SiteOptions<Item>>;

/**
 * Makes the job that `crawl URL` runs: it finds a site's pages in sitemaps and links, and gives an item for each.
 *
 * ```ts
 * const shop = defineSite({ urls: "example.com", each: ".card", fields: { name: "h2", price: ".price::number" } });
 * const { items } = await shop.start();
 * ```
 */
export function defineSite<const Given extends Fields | undefined = undefined>(
  options: SiteOptions<NoInfer<ChunkOf<Given> & Changed>> & { fields?: Given; chunks: number },
): SiteJob<ChunkOf<Given> & Changed>;
export function defineSite<
  const Given extends Fields | undefined = undefined,
  Each extends string | undefined = undefined,
  Markdown extends boolean | undefined = undefined,
  Kind extends Extractor | undefined = undefined,
>(
  options: SiteOptions<NoInfer<ItemOf<Given, Each, Markdown, Kind> & Changed>> & Shape<Given, Each, Markdown, Kind>,
): SiteJob<ItemOf<Given, Each, Markdown, Kind> & Changed>;
/** For items that a schema, a handler or a plugin gives another shape. */
export function defineSite<Item = unknown>(options: SiteOptions<Item>): SiteJob<Item>;
export function defineSite(options: object): unknown {
  return defineJob("site", options as SiteOptions, planSite);
}
