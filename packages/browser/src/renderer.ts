import type { Context, Fetched, Next, Request, Response } from "@crawl/core";
import pLimit from "p-limit";
import { Chromium } from "./chromium/chromium.ts";
import { findBrowser } from "./chromium/find.ts";
import { Tabs } from "./chromium/tabs.ts";
import { type Settings, stepsOf } from "./options.ts";
import { type LoginPage, logIn } from "./page/log-in.ts";
import { Render, type Shared } from "./page/render.ts";
import { isPage } from "./page/responses.ts";
import { fetchTarget, isLeaving, LeftDocuments, wayBack } from "./page/staying.ts";

/** A crash may be another page's doing, so a page that meets one gets this many tries in all. */
const TRIES = 3;

/** The rendering of one run. */
export class Renderer {
  readonly #shared: Shared;
  readonly #pool: ReturnType<typeof pLimit>;
  readonly #left = new LeftDocuments();

  constructor(settings: Settings, context: Context) {
    const chromium = new Chromium(settings);
    this.#shared = { settings, context, chromium, tabs: new Tabs(chromium, settings.poolSize), fixes: new WeakMap() };
    this.#pool = pLimit(settings.poolSize);
  }

  checkInstalled(): void {
    findBrowser(this.#shared.settings.executablePath);
  }

  async fetch(request: Request, next: Next): Promise<Fetched> {
    const fetched = await this.download(request, next);
    return "status" in fetched ? this.show(request, fetched) : fetched;
  }

  /** Gets the document of a page that is to be rendered. */
  async download(request: Request, next: Next): Promise<Fetched> {
    stepsOf(request, this.#shared.settings);
    const asked = unconditional(request);
    return this.#left.take(request) ?? (isLeaving(request) ? fetchTarget(asked, next) : next(asked));
  }

  /** Gives the rendered page, or the redirect that a navigation stands for. What is no page comes back as it is. */
  async show(request: Request, document: Response): Promise<Response> {
    const back = wayBack(request, document);
    if (back || !isPage(document)) return back ?? document;
    const steps = stepsOf(request, this.#shared.settings);
    for (let tried = 1; ; tried++) {
      try {
        const response = await this.#run(new Render(this.#shared, request, document, steps));
        if (response.status !== document.status) this.#left.keep(request, document);
        return response;
      } catch (error) {
        if (Object(error).code !== "CRAWL_RENDER_CRASHED" || tried === TRIES) throw error;
      }
    }
  }

  /** Shows a page of a log-in, and fills it in. A crash is not met with another try, which could send it twice. */
  logIn({ request, document, filling, fetch }: LoginPage): Promise<Response> {
    const { settings, context } = this.#shared;
    const render: Render = new Render(
      {
        ...this.#shared,
        context: { ...context, fetch },
        settings: {
          ...settings,
          capture: undefined,
          picture: false,
          actions: { "log in": (tab) => logIn(tab, filling, () => render.isQuiet) },
        },
      },
      request,
      document,
      { action: "log in" },
    );
    return this.#run(render);
  }

  #run(render: Render): Promise<Response> {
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

/** A rendered page can change while the document that the server sends does not, so a 304 would say nothing. */
function unconditional(request: Request): Request {
  const { "if-none-match": etag, "if-modified-since": since, ...headers } = request.headers ?? {};
  return etag || since ? { ...request, headers } : request;
}
