import { resolve } from "node:path";
import type { BrowserOptions } from "@crawl/browser";
import type { Extension, Plugin } from "@crawl/core";
import { screenshots } from "@crawl/files";
import { optionError } from "../options/option-error.ts";
import type { AnyOptions } from "../options/options.ts";
import type { RenderOptions } from "../options/render-options.ts";
import { filesFolderOf } from "./files.ts";
import { shellWarning } from "./shell-warning.ts";

export async function loadOptional<Module>(name: string): Promise<Module> {
  const specifier = `@crawl/${name}`;
  return import(specifier).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    const message = `This needs an optional package. Install ${specifier} beside @crawl/spider, the way you installed that.`;
    throw Object.assign(new Error(message, { cause: error }), { code: "CRAWL_MISSING_PACKAGE" });
  });
}

const load = <Name extends string, Options>(name: Name): Promise<Record<Name, (options: Options) => Extension>> =>
  loadOptional(name);

export const redisPlugin = async (options: { url: string; job: string }): Promise<Extension> =>
  (await load("redis")).redis(options);

/**
 * The browser plugin, which loads nothing heavy until a page is rendered, and those that go with it. If it is missing,
 * such pages fail.
 */
export async function renderPlugin<Item>(spider: AnyOptions<Item>): Promise<Plugin<Item>[]> {
  const { render = false, timeoutMs, rules = [], stateDir } = spider;
  const { screenshots: folder, ...given } = (typeof render === "object" && render) || {};
  // The compiler keeps the spider's copy of the browser's options complete.
  const own: Pick<RenderOptions, Exclude<keyof BrowserOptions, "picture">> = given;
  const [all, picture] = [own.all ?? render !== false, folder !== undefined];
  const options: BrowserOptions = { ...own, all, picture, timeoutMs: own.timeoutMs ?? timeoutMs };
  const loaded = await load<"browser", BrowserOptions>("browser").catch((error: unknown) => {
    if (all || own.auto) throw error;
    return { browser: () => missing(error) };
  });
  // An action that a rule names is looked for before the first request.
  for (const rule of rules)
    if (typeof rule.render === "object") loaded.browser({ ...options, action: rule.render.action });
  const downloads = filesFolderOf(spider);
  if (typeof folder === "string" && typeof downloads === "string" && resolve(folder) === resolve(downloads))
    throw optionError("Screenshots and files each need a folder of their own, since each has a manifest.");
  return [
    loaded.browser(options),
    ...(folder === undefined ? [] : [screenshots<Item>(folder, { resumable: stateDir !== undefined })]),
    ...(all || own.auto ? [] : [shellWarning]),
  ];
}

const missing = (error: unknown): Extension => ({
  name: "browser",
  stage: "render",
  requestOptions: ["render"],
  fetch: (request, next) => (request.render ? Promise.reject(error) : next(request)),
});
