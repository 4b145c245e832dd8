import type { BrowserOptions } from "@crawl/browser";
import type { Extension, Rule } from "@crawl/core";
import type { RenderOptions } from "../options/render-options.ts";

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

interface Rendering {
  render?: boolean | RenderOptions;
  timeoutMs?: number;
  rules?: readonly Pick<Rule, "render">[];
}

/** The browser plugin, which loads nothing heavy until a page is rendered. If it is missing, such pages fail. */
export async function renderPlugin({ render = false, timeoutMs, rules = [] }: Rendering): Promise<Extension> {
  // The compiler keeps the spider's copy of the browser's options complete.
  const own: Pick<RenderOptions, keyof BrowserOptions> = (typeof render === "object" && render) || {};
  const options: BrowserOptions = { ...own, all: own.all ?? render !== false, timeoutMs: own.timeoutMs ?? timeoutMs };
  const loaded = await load<"browser", BrowserOptions>("browser").catch((error: unknown) => {
    if (options.all) throw error;
    return { browser: () => missing(error) };
  });
  // An action that a rule names is looked for before the first request.
  for (const rule of rules)
    if (typeof rule.render === "object") loaded.browser({ ...options, action: rule.render.action });
  return loaded.browser(options);
}

const missing = (error: unknown): Extension => ({
  name: "browser",
  stage: "render",
  requestOptions: ["render"],
  fetch: (request, next) => (request.render ? Promise.reject(error) : next(request)),
});
