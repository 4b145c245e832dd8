import type { Context, Extension, Request } from "@crawl/core";
import { type BrowserOptions, type Captured, type Settings, settingsOf } from "./options.ts";
import type { LoginPage } from "./page/log-in.ts";
import type { Renderer } from "./renderer.ts";
import { routeOf, withRoute } from "./routes.ts";
import type { TwoPasses } from "./two-passes.ts";

export type { BrowserOptions, Captured };

declare module "@crawl/core" {
  interface RequestOptions {
    /** Whether the page is rendered in a browser, and what is done to it first. Default: as `browser()` was told. */
    render?: boolean | { waitFor?: string; action?: string; click?: string; scroll?: boolean };
  }
  interface Response {
    /** With `capture`, the JSON that a rendered page's scripts fetched, in the order in which they asked for it. */
    captured?: { url: string; method: string; status: number; text: string; json: unknown }[];
    /** With `picture`, the whole of a rendered page as a PNG. */
    picture?: Uint8Array;
  }
  interface Page {
    /** A handler may name here what it looked for in vain. `auto` then goes by this, and not by its items' empty values. */
    emptyFields?: readonly string[];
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
  const isUndecided = ({ auxiliary, render }: Request): boolean => settings.auto && !auxiliary && render === undefined;
  const takesTwoPasses = settings.auto || settings.picture || settings.capture !== undefined;
  const runs = new WeakMap<Context, TwoPasses>();
  return {
    name: "browser",
    requestOptions: ["render"],
    // In a browser, a link to a queued page can still be new: its fragment may name a route of an app.
    newLinksOnly: !settings.all && !settings.auto,
    admit(request, page) {
      if (!isRendered(request) && !isUndecided(request)) return undefined;
      const routed = withRoute(request, page);
      // Only a browser can show an app's route.
      return isRendered(request) || routeOf(routed.url) ? { ...routed, render: written(request, settings) } : undefined;
    },
    ...(takesTwoPasses && {
      stage: "flow",
      fetch(request, next, context) {
        const isMeant = !request.stream && (isRendered(request) || isUndecided(request));
        return (isMeant && runs.get(context)?.outer(request, next)) || next(request);
      },
    }),
    async setup(context) {
      for (const name of Object.keys(options))
        if (!(name in settings)) context.logger.warn(`The browser has no option "${name}".`);
      let loading: Promise<Renderer> | undefined;
      const renderer = (): Promise<Renderer> => {
        loading ??= import("./renderer.ts").then(({ Renderer }) => new Renderer(settings, context));
        return loading;
      };
      if (settings.all) (await renderer()).checkInstalled();
      if (takesTwoPasses) {
        const { TwoPasses } = await import("./two-passes.ts");
        runs.set(context, new TwoPasses(await renderer(), settings, context));
      }
      const passes = runs.get(context);
      return {
        stage: passes ? "cache" : "render",
        fetch(request, next) {
          if (request.auxiliary && loading) return loading.then((loaded) => next(loaded.finish(request)));
          if (passes) return passes.inner(request, next);
          if (request.stream || !isRendered(request)) return next(request);
          return renderer().then((loaded) => loaded.fetch(request, next));
        },
        ...(settings.auto && {
          redo: (page, draft) => passes?.redo(page, draft),
          on: { done: ({ request }) => passes?.forget(request) },
        }),
        ...((settings.all || settings.auto) && {
          provides: { formFillers: { browser: async (page: LoginPage) => (await renderer()).logIn(page) } },
        }),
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
