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
    const fetched = await next(unconditional(request));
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

  /** Has the last word on the headers of a page's subrequest. */
  finish(request: Request): Request {
    const headers = this.#shared.fixes.get(request.meta)?.(request.headers ?? {});
    return headers ? { ...request, headers } : request;
  }

  close(): Promise<void> {
    return this.#shared.chromium.close();
  }
}

const isPage = (response: Response): boolean =>
  response.status >= 200 && response.status < 300 && response.body.length > 0 && isHtml(response);

/** A rendered page can change while the document that the server sends does not, so a 304 would say nothing. */
function unconditional(request: Request): Request {
  const { "if-none-match": etag, "if-modified-since": since, ...headers } = request.headers ?? {};
  return etag || since ? { ...request, headers } : request;
}
