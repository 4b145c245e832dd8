import type { Plugin } from "@crawl/core";

/**
 * Drops the items of pages that say `noindex`. Their links are still followed.
 *
 * ```ts
 * engine.use(robots()).use(skipNoindex());
 * ```
 */
export function skipNoindex<Item = unknown>(): Plugin<Item> {
  return {
    name: "skip-noindex",
    needs: ["robots"],
    extract(page, harvest, context) {
      if (!page.robots?.noindex || harvest.items.length === 0) return;
      harvest.items = [];
      context.count("Noindex pages", 1, page.request);
    },
  };
}
