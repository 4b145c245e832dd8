import type { Context, Fetched, Next, Request, Response } from "@crawl/core";
import { isHtml } from "@crawl/html";
import pLimit from "p-limit";
import { Chromium } from "./chromium/chromium.ts";
import { findBrowser } from "./chromium/find.ts";
import { Tabs } from "./chromium/tabs.ts";
import { type Settings, stepsOf } from "./options.ts";
import { Render, type Shared } from "./page/render.ts";

/** The rendering of one run. */
export class Renderer {
  readonly #shared: Shared;
  readonly #pool: ReturnType<typeof pLimit>;

  constructor(settings: Settings, context: Context) {
    const chromium = new Chromium(settings);
    this.#shared = { settings, context, chromium, tabs: new Tabs(chromium, settings.poolSize), fixes: new WeakMap() };
    this.#pool = pLimit(settings.poolSize);
  }

  checkInstalled(): void {
    findBrowser(this.#shared.settings.executablePath);
  }

  async fetch(request: Request, next: Next): Promise<Fetched> {
    const steps = stepsOf(request, this.#shared.settings);
    const fetched = await next(request);
    if (!("status" in fetched) || !isPage(fetched)) return fetched;
    const render = new Render(this.#shared, request, fetched, steps);
    // The handler need not wait for the tab to be cleared, but the next page does.
    return new Promise((resolve, reject) => {
      void this.#pool(() =>
        render
          .run()
          .then(resolve, reject)
          .then(() => render.release()),
      );
    });
  }

  /** The jar's values win in the stage before this one, but those of a page that is still open are newer. */
  withPageCookies(request: Request): Request {
    const cookie = this.#shared.fixes.get(request.meta)?.(request.headers?.cookie);
    return cookie ? { ...request, headers: { ...request.headers, cookie } } : request;
  }

  close(): Promise<void> {
    return this.#shared.chromium.close();
  }
}

const isPage = (response: Response): boolean =>
  response.status >= 200 && response.status < 300 && response.body.length > 0 && isHtml(response);
