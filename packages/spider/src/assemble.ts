import {
  autoThrottle,
  createEngine,
  type Engine,
  type Extension,
  limits,
  type Plugin,
  politeness,
  type RequestOptions,
  scope,
  type Target,
} from "@crawl/core";
import { http } from "@crawl/http";
import { linkRules } from "@crawl/link-extractor/plugin";
import { robots } from "@crawl/robots/plugin";
import { sitemap } from "@crawl/sitemap/plugin";
import { loginPlugins } from "./login/login.ts";
import { optionError } from "./options/option-error.ts";
import type { AnyOptions } from "./options/options.ts";
import { outputPlugins } from "./outputs/outputs.ts";
import { pageHandlers } from "./page.ts";
import { archivePlugins, isOffline, withArchives } from "./plugins/archive.ts";
import { duplicatePlugins } from "./plugins/duplicates.ts";
import { failureRate } from "./plugins/failure-rate.ts";
import { fileLinks, filesFolderOf, filesPlugin } from "./plugins/files.ts";
import { lifecycle } from "./plugins/lifecycle.ts";
import { redisPlugin, renderPlugin } from "./plugins/optional.ts";
import { OWN, withOwn } from "./plugins/own-plugins.ts";
import { pluginSeeds } from "./plugins/plugin-seeds.ts";
import { reading } from "./plugins/reading.ts";
import { requestCheck } from "./plugins/request-check.ts";
import { schemaCheck } from "./plugins/schema.ts";
import { statePlugins } from "./plugins/state.ts";

/** A spider is these plugins, in this order, on an engine. `startUrls` are absent if they come as a stream. */
export async function assemble<Item>(given: AnyOptions<Item>, startUrls?: readonly Target[]): Promise<Engine<Item>> {
  const hasStart = startUrls?.length !== 0 || Boolean(given.sitemapUrls?.length);
  const options = withArchives(given, hasStart);
  if (!startUrls && options.discoverSitemaps)
    throw optionError("discoverSitemaps needs all start URLs at once. Give them as an array, or name the sitemapUrls.");
  const { sitemapUrls = [], rules = [], errorHandlers, logger } = options;
  const followsLinks =
    rules.length > 0 && (startUrls?.length !== 0 || rules.some((rule) => rule.follow ?? !rule.handler));
  const sites = (options.discoverSitemaps && startUrls?.map(urlOf)) || [];
  const own = options.plugins?.flat() ?? [];
  const state = await statePlugins({ ...options, startUrls });
  const rate =
    options.maxFailureRate !== undefined && failureRate(options.maxFailureRate, Boolean(options.incremental));
  const withholds = [...state, ...(rate ? [rate] : [])].some(({ withhold }) => withhold);
  const archives = await archivePlugins(options, hasStart);
  const outputs = outputPlugins(options, [...own, ...state, ...archives], filesFolderOf(options));
  const builtIn = [
    requestCheck(rules, () => plugins.flatMap(({ requestOptions = [] }) => requestOptions)),
    pageHandlers(options.handlers),
    options.schema && schemaCheck(options.schema),
    reading(options),
    !hasStart && !isOffline(options) && pluginSeeds,
    // Before the scope, whose patterns then see an app's routes.
    !own.some(({ name }) => name === "browser") && (await renderPlugin(options)),
    scope(options),
    limits(options),
    politeness(options),
    options.autoThrottle && autoThrottle(options.autoThrottle === true ? {} : options.autoThrottle),
    options.handleStatuses && pageDefaults({ handleStatuses: options.handleStatuses }),
    http({ ...options, maxOutageMs: options.maxOutageMs ?? 300_000 }),
    robots({
      obey: options.obeyRobots,
      productToken: options.productToken,
      retries: options.retries,
      maxDelayMs: isOffline(options) ? 0 : undefined,
    }),
    options.login && loginPlugins(options.login, options),
    sitemapUrls.length + sites.length > 0 &&
      sitemap({
        urls: sitemapUrls,
        sites,
        rules,
        follow: options.sitemapFollow,
        filter: options.sitemapFilter,
        alternateLinks: options.sitemapAlternateLinks,
        maxBytes: options.sitemapMaxBytes,
        maxIndexDepth: options.sitemapMaxIndexDepth,
        first: followsLinks || undefined,
      }),
    duplicatePlugins<Item>(options, rules),
    fileLinks(options),
    rules.length > 0 && linkRules({ rules }),
    lifecycle(options, withholds),
    rate,
    outputs.first as Plugin<Item>[],
    archives,
    OWN,
    state,
    filesPlugin(options),
    outputs.last as Plugin<Item>[],
    options.redis && (await redisPlugin(options.redis)),
  ].flatMap<Plugin<Item>>((plugin) => plugin || []);
  const plugins: Plugin<Item>[] = withOwn(builtIn, own);
  return createEngine<Item>({ errorHandlers, logger }).use(plugins);
}

const urlOf = (target: Target): string | URL => (typeof target === "object" && "url" in target ? target.url : target);

const pageDefaults = (defaults: RequestOptions): Extension => ({
  name: "page-defaults",
  newLinksOnly: true,
  pagesOnly: true,
  admit: (request) => ({ ...defaults, ...request }),
});
