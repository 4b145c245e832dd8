import type { Context, Fetched, Next, Page, Request, Skip } from "@crawl/core";
import { acts } from "./actions.ts";
import type { PatternWatch } from "./patterns.ts";
import { isWikiArticle, signsOut } from "./sign-out.ts";
import { echoingFolder, repeatsItself } from "./traps.ts";

/**
 * Prefixes the stored key of each start or sitemap page whose URL has ignored parameters. Alone, it says that there is
 * one.
 */
const REACHED = "reached ";

export const isLink = ({ meta, seed }: Request): boolean => meta.link !== undefined && !seed;

/** Judges the links of one run. */
export class Judge {
  readonly #context: Context;
  readonly #strip: (url: string) => string;
  readonly #patterns: PatternWatch;
  /** Whether any `REACHED` key is stored. Most crawls have none, and so save a look-up for each link. */
  #anyReached = false;
  /** The page whose links are being judged. Only its URL is kept, since the page would keep its body in memory. */
  #last: { url: string; echoingFolder: string | undefined } | undefined;

  constructor(context: Context, strip: (url: string) => string, patterns: PatternWatch) {
    this.#context = context;
    this.#strip = strip;
    this.#patterns = patterns;
  }

  async load(): Promise<void> {
    this.#anyReached = (await this.#context.storage.get(REACHED)) === true;
  }

  admit(request: Request, page: Page | undefined): Request | Skip | undefined {
    const { url, meta, fragment } = request;
    const text = request.redirects ? "" : (meta.link?.text ?? "");
    if (
      signsOut(fragment ? `${url}#${fragment}` : url, text) &&
      !isWikiArticle(url, page?.foundLinks?.followable ?? [])
    )
      return { skip: "logout" };
    if (meta.link?.nofollow && acts(url, text)) return { skip: "action" };
    if (repeatsItself(url) || (page && this.#isEcho(url, page))) return { skip: "trap" };
    // A request with a key of its own may have a fragment, and is never de-duplicated by its URL.
    const sameAs = request.key === undefined ? this.#strip(request.sameAs ?? url) : url;
    return sameAs === url ? undefined : { ...request, sameAs };
  }

  fetch(request: Request, next: Next): Promise<Fetched> {
    if (!isLink(request)) return this.#fetchUnjudged(request, next);
    const { storage, keyOf, shared } = this.#context;
    const counted = (): Promise<Fetched> =>
      this.#patterns.fetch(request, this.#strip(request.redirects?.[0]?.url ?? request.url), next);
    if (!this.#anyReached && !(shared && request.sameAs !== undefined)) return counted();
    return storage.get(REACHED + keyOf(request)).then((isReached) => (isReached ? { skip: "duplicate" } : counted()));
  }

  /**
   * A start URL or a sitemap entry keeps all parameters in its key. Its stripped key is stored, so that links to it
   * are duplicates.
   */
  #fetchUnjudged(request: Request, next: Next): Promise<Fetched> {
    const sameAs = this.#strip(request.url);
    if (sameAs === request.url) return next(request);
    return next(request).then((fetched) => this.#noteIfReached(request, sameAs, fetched));
  }

  #noteIfReached(request: Request, sameAs: string, fetched: Fetched): Fetched {
    const isPage = "status" in fetched ? fetched.status < 300 : "skip" in fetched && fetched.satisfied;
    if (!isPage) return fetched;
    const { storage, keyOf } = this.#context;
    storage.set(REACHED + keyOf({ ...request, sameAs }), true);
    if (!this.#anyReached) storage.set(REACHED, true);
    this.#anyReached = true;
    return fetched;
  }

  #isEcho(url: string, page: Page): boolean {
    if (!page.foundLinks) return false;
    if (this.#last?.url !== page.url)
      this.#last = { url: page.url, echoingFolder: echoingFolder(page.url, page.foundLinks.followable) };
    const folder = this.#last.echoingFolder;
    return folder !== undefined && url.startsWith(folder) && url.includes("/", folder.length);
  }
}
