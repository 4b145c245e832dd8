import type { Context, Fetched, Next, Page, Request, Response } from "@crawl/core";
import { Auto } from "./auto/auto.ts";
import type { Draft } from "./auto/results.ts";
import type { Settings } from "./options.ts";
import { isPage } from "./page/responses.ts";
import { isLeaving } from "./page/staying.ts";
import type { Renderer } from "./renderer.ts";

/**
 * Fetches a page in two passes through the plugins: one for the document, and one that renders it and never reaches the
 * network. So the handler can read the page in between. And a cache keeps the document and its subrequests instead of
 * the rendered page, which would lack the captured responses and the picture.
 */
export class TwoPasses {
  readonly #renderer: Renderer;
  readonly #auto: Auto | undefined;
  /** The documents in their second pass, by the id of the request. */
  readonly #documents = new Map<string, Response>();

  constructor(renderer: Renderer, settings: Settings, context: Context) {
    this.#renderer = renderer;
    this.#auto = settings.auto ? new Auto(settings, context) : undefined;
  }

  /** The layer outside the cookie jar and the cache. */
  async outer(request: Request, next: Next): Promise<Fetched> {
    const plainly: Next = async (asked) => restored(await next({ ...asked, render: undefined }), request, "render");
    const render = async (document: Response): Promise<Fetched> => {
      this.#documents.set(request.id, document);
      try {
        return restored(await next({ ...request, render: request.render || true, cache: false } as Request), request);
      } finally {
        this.#documents.delete(request.id);
      }
    };
    if (this.#auto && request.render === undefined)
      return this.#auto.fetch(request, { download: () => next(request), render });
    const document = await this.#renderer.download(request, plainly);
    return "status" in document && (isPage(document) || isLeaving(request)) ? render(document) : document;
  }

  /** The layer inside the cookie jar, which answers the second pass. */
  inner(request: Request, next: Next): Promise<Fetched> {
    const document = this.#documents.get(request.id);
    return document ? this.#renderer.show(request, document) : next(request);
  }

  redo(page: Page, draft: Draft): Promise<boolean> | undefined {
    return this.#auto?.redo(page, draft);
  }

  forget(request: Request): void {
    this.#auto?.forget(request);
  }
}

/** A redirect or a retry is made from the request as it was passed on, so an option that was changed is put back. */
function restored(
  fetched: Fetched,
  request: Request & { cache?: boolean },
  option: "render" | "cache" = "cache",
): Fetched {
  return "requeue" in fetched ? { ...fetched, requeue: { ...fetched.requeue, [option]: request[option] } } : fetched;
}
