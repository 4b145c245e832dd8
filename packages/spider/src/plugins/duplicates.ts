import type { Plugin, Rule } from "@crawl/core";
import { canonical, type GuardOptions, guards } from "@crawl/link-extractor/plugin";
import { skipNoindex } from "@crawl/robots/plugin";
import { type SitemapWriterOptions, sitemapWriter } from "@crawl/sitemap/plugin";

/** A spider's options for getting each real page once. */
export interface DuplicateOptions {
  /** Skips links that would repeat a page, lead into an endless trap or sign out. Default: only with a `login`. */
  guards?: boolean | GuardOptions;
  /** A page that names another as canonical gives no items, and that other is fetched. Default: false. */
  canonicalOnly?: boolean;
  /** A `noindex` page gives no items, but its links are followed. Default: false. */
  skipNoindex?: boolean;
  /** A folder in which `sitemap.xml` lists the crawl's indexable, canonical pages. Default: none is written. */
  writeSitemap?: string | SitemapWriterOptions;
}

/** The plugins for those options. They go before the link rules, so that a canonical is queued before a link to it. */
export function duplicatePlugins<Item>(
  options: DuplicateOptions & { login?: unknown },
  rules: readonly Rule[],
): Plugin<Item>[] {
  const { canonicalOnly: only, writeSitemap: sitemap } = options;
  const guarding = options.guards ?? Boolean(options.login);
  return [
    guarding && guards(guarding === true ? {} : guarding),
    options.skipNoindex && skipNoindex<Item>(),
    (only || sitemap) && canonical<Item>({ only, rules }),
    sitemap && sitemapWriter(typeof sitemap === "string" ? { dir: sitemap } : sitemap),
  ].flatMap<Plugin<Item>>((plugin) => plugin || []);
}
