import type { Logger, Page } from "@crawl/core";

/** With MANY such pages the warning comes at once. With at least FEW, it comes when the crawl ends. */
const [FEW, MANY] = [2, 50];

/** The folder that an address stands for: `/docs`, `/docs/` and `/docs/index.html` are one. */
const placeOf = (url: string): string => new URL(url).pathname.replace(/\/(?:(?:index|default)\.\w+)?$/i, "");

/** Notices a template that points every page at the home page, which would leave a crawl with one item. */
export class HomeWatch {
  readonly #logger: Logger;
  readonly #homes = new Set([""]);
  #pointing = 0;
  #others = 0;
  #home: string | undefined;
  #warned = false;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  see({ url, canonical, request }: Page): void {
    if (this.#warned) return;
    const place = placeOf(url);
    // The first start URL is a home page too, since a site may live in a folder. Later ones are not.
    if (request.seed && this.#homes.size < 2) this.#homes.add(place);
    const target = canonical && placeOf(canonical);
    if (!canonical || target === place) this.#others += Number(!this.#homes.has(place));
    else if (!this.#homes.has(target as string) || canonical.includes("?")) this.#others++;
    else {
      this.#home = canonical;
      if (++this.#pointing >= MANY) this.warnIfMost();
    }
  }

  warnIfMost(): void {
    if (this.#warned || this.#pointing < FEW || this.#pointing < 3 * this.#others) return;
    this.#warned = true;
    this.#logger.warn(
      `${this.#pointing} of ${this.#pointing + this.#others} pages name the home page, ${this.#home}, as canonical, and so ` +
        "give no item. That is usually a mistake in the site's template: crawl it without --canonical-only (canonicalOnly).",
    );
  }
}
