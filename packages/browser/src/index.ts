import type { Extension, Request } from "@crawl/core";
import { type BrowserOptions, type Settings, settingsOf } from "./options.ts";
import type { Renderer } from "./renderer.ts";
import { withRoute } from "./routes.ts";

export type { BrowserOptions };

declare module "@crawl/core" {
  interface RequestOptions {
    /** Whether the page is rendered in a browser, and what is done to it first. Default: as `browser()` was told. */
    render?: boolean | { waitFor?: string; action?: string; click?: string; scroll?: boolean };
  }
}

/**
 * Renders pages in Chromium, so that handlers see what scripts add. The browser has no network: whatever it asks
 * for is fetched through the crawl's own plugins.
 *
 * ```ts
 * engine.use(http()).use(browser({ all: true, waitFor: ".price" }));
 * ```
 */
export function browser(options: BrowserOptions = {}): Extension {
  const settings = settingsOf(options);
  const isRendered = ({ auxiliary, render = settings.all }: Request): boolean => !auxiliary && Boolean(render);
  return {
    name: "browser",
    stage: "render",
    requestOptions: ["render"],
    admit: (request, page) =>
      isRendered(request) ? withRoute({ ...request, render: written(request, settings) }, page) : undefined,
    async setup(context) {
      for (const name of Object.keys(options))
        if (!(name in settings)) context.logger.warn(`The browser has no option "${name}".`);
      let loading: Promise<Renderer> | undefined;
      const renderer = (): Promise<Renderer> => {
        loading ??= import("./renderer.ts").then(({ Renderer }) => new Renderer(settings, context));
        return loading;
      };
      if (settings.all) (await renderer()).checkInstalled();
      return {
        fetch(request, next) {
          if (request.auxiliary && loading) return loading.then((loaded) => next(loaded.finish(request)));
          if (request.stream || !isRendered(request)) return next(request);
          return renderer().then((loaded) => loaded.fetch(request, next));
        },
        dispose: () => loading?.then((loaded) => loaded.close()),
      };
    },
  };
}

/** What shapes the page is written on its request, where a cache or an incremental crawl can see it. */
function written({ render }: Request, { waitFor, action, click, scroll }: Settings): Request["render"] {
  if (action || click || scroll) return { waitFor, action, click, scroll, ...(typeof render === "object" && render) };
  return render ?? (waitFor ? { waitFor } : true);
}
