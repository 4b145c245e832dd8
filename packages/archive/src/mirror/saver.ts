import type { Context, Fetched, Next, Page, Request, RequestInit, Response } from "@crawl/core";
import { charsetOf, isHtml } from "@crawl/html";
import { syntaxOf } from "../assets.ts";
import { archiveError, messageOf } from "../errors.ts";
import type { Bodies } from "./bodies.ts";
import { extensionOf } from "./extensions.ts";
import type { Journal } from "./journal.ts";

const isGet = ({ method = "GET" }: Request): boolean => method === "GET";

/** Saves the bodies of one run's pages and assets, and notes where URLs lead. */
export class Saver {
  readonly #context: Context;
  readonly #root: string;
  readonly #journal: Journal;
  readonly #bodies: Bodies;

  constructor(context: Context, root: string, journal: Journal, bodies: Bodies) {
    this.#context = context;
    this.#root = root;
    this.#journal = journal;
    this.#bodies = bodies;
  }

  async fetch(request: Request, next: Next): Promise<Fetched> {
    const fetched = await next(request);
    if (!isGet(request) || (request.auxiliary && !request.meta.asset)) return fetched;
    if (request.sameAs) this.#journal.moved(request.sameAs, request.url);
    if (request.redirects && this.#context.resumed) await this.#journal.movedAlong(request);
    if ("requeue" in fetched) {
      const { url, redirects } = fetched.requeue;
      const status = url === request.url ? undefined : redirects?.at(-1)?.status;
      if (status) this.#journal.moved(request.url, url, status);
    } else if ("status" in fetched && request.meta.asset && fetched.status === 200)
      return this.#saving(request, fetched);
    return fetched;
  }

  page(page: Page, links: readonly RequestInit[]): void {
    const { url, request, body, headers, status } = page;
    for (const link of links) if (link.sameAs) this.#journal.moved(link.url, link.sameAs, undefined, request);
    // An app's route is the page that it is in. An empty body that is not markup may have been left unread.
    if (!isGet(request) || status >= 300 || url.includes("#") || page.stream || (body.length === 0 && !isHtml(page)))
      return;
    const sent = headers["content-type"] ?? "";
    const syntax = isHtml(page) ? "html" : /^text\/css/i.test(sent) ? "css" : undefined;
    const type = syntax === "html" ? `${sent.split(";")[0] || "text/html"}; charset=${charsetOf(page)}` : sent;
    const digest = this.blame(() => this.#bodies.save(body));
    this.#journal.saved({ url, digest, type, syntax, extension: extensionOf(url, type, syntax) }, request);
  }

  /** Every other file would meet the same error, and with state the crawl can go on once there is room. */
  readonly blame = <T>(write: () => T): T => {
    try {
      return write();
    } catch (error) {
      const failure = `Cannot write the copy in ${this.#root}: ${messageOf(error)}`;
      this.#context.stop("mirror", { failure });
      throw archiveError("CRAWL_WRITE", failure, error);
    }
  };

  #saving(request: Request, response: Response): Response {
    const { url, headers, stream, body } = response;
    const { asset = "asset" } = request.meta;
    const onSaved = (digest: string, first: Uint8Array = new Uint8Array()): void => {
      const [type, syntax] = [headers["content-type"] ?? "", syntaxOf(asset, response)];
      if (!syntax && /html/i.test(type) && /^\s*</.test(Buffer.from(first.subarray(0, 200)).toString())) {
        // A page may be prefetched or embedded, but it is no image.
        if (asset !== "asset" && asset !== "media")
          this.#context.logger.warn(`${url} is not in the copy: the server sent a web page in place of the ${asset}.`, {
            url,
          });
        return;
      }
      const extension = extensionOf(url, type, syntax, asset);
      this.#journal.saved({ url, digest, type, syntax, extension, isAsset: true }, request);
    };
    if (stream)
      return {
        ...response,
        stream: { ...stream, [Symbol.asyncIterator]: () => this.#bodies.tee(stream, onSaved, this.blame) },
      };
    onSaved(
      this.blame(() => this.#bodies.save(body)),
      body,
    );
    return response;
  }
}
