import type { Extension, Plugin } from "@crawl/core";
import { optionError } from "../options/option-error.ts";
import type { AnyOptions } from "../options/options.ts";
import { loadOptional } from "./optional.ts";
import { storedPages } from "./stored-pages.ts";

/** Whether every answer comes from archives or from the cache. */
export const isOffline = <Item>({ replay, offline }: AnyOptions<Item>): boolean =>
  replay !== undefined || offline === true;

function check<Item>({ warc, replay, cacheDir, plugins = [] }: AnyOptions<Item>): void {
  const isFolder = plugins.flat().some(({ name }) => name === "site-folder");
  if (warc !== undefined && (replay !== undefined || cacheDir !== undefined || isFolder))
    throw optionError(
      "--warc records what servers send, so it cannot be used with --replay, --cache or a folder of pages.",
    );
  if (replay !== undefined && (cacheDir !== undefined || isFolder))
    throw optionError(
      "--replay answers from its archives alone, so it cannot be used with --cache or a folder of pages.",
    );
}

/** The options as archives need them. `hasStart` is whether there is a start URL or a sitemap. */
export function withArchives<Item>(options: AnyOptions<Item>, hasStart: boolean): AnyOptions<Item> {
  check(options);
  const { warc, assets, mirror, incremental } = options;
  const adjusted = { ...options };
  // Pages that an earlier run saw without keeping them must be fetched in full once.
  const kept = Object.entries({ warc, assets, mirror }).flatMap(([name, value]) => (value ? name : []));
  if (incremental && kept.length > 0) {
    const given = incremental === true ? {} : incremental;
    adjusted.incremental = { ...given, recipe: `${given.recipe ?? ""} ${kept}` };
  }
  if (!isOffline(options)) return adjusted;
  // There is no server to spare, to wait for or to log in to, and the same request would get the same answer.
  const noWaiting = {
    delayMs: undefined,
    autoThrottle: false,
    retries: 0,
    retryDelayMs: 0,
    maxRetryDelayMs: 0,
    maxOutageMs: 0,
  };
  return { ...adjusted, ...noWaiting, login: undefined, ...(!hasStart && { obeyRobots: false }) };
}

/** The plugins for `warc`, `replay`, `offline`, `assets` and `mirror`. @crawl/archive is loaded only if one needs it. */
export async function archivePlugins<Item>(options: AnyOptions<Item>, hasStart: boolean): Promise<Plugin<Item>[]> {
  const { warc, replay, mirror, assets = mirror !== undefined, rules = [] } = options;
  const plugins: Extension[] = isOffline(options) && !hasStart ? [storedPages(rules)] : [];
  if (warc === undefined && replay === undefined && mirror === undefined && !assets) return plugins;
  const archive = await loadOptional<typeof import("@crawl/archive")>("archive");
  const incremental = Boolean(options.incremental);
  if (warc !== undefined) {
    const { path, maxBytes } = typeof warc === "object" ? warc : { path: warc, maxBytes: undefined };
    plugins.push(archive.warc(path, { maxBytes, incremental }));
  }
  if (replay !== undefined) plugins.push(archive.replay(replay));
  if (assets || mirror !== undefined) plugins.push(archive.assets(typeof assets === "object" ? assets : {}));
  if (mirror !== undefined) plugins.push(archive.mirror(mirror, { incremental }));
  return plugins;
}
