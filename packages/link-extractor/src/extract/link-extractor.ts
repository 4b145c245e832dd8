import type { Source } from "@crawl/html";
import type { Address } from "./address.ts";
import { type Candidate, candidateFinder } from "./candidates.ts";
import { allowedBy, urlFilter } from "./filter.ts";
import { type LinkExtractorOptions, type Settings, toSettings } from "./options.ts";
import { canonical } from "./spelling.ts";

/** A link on a page. */
export interface Link {
  /** Absolute, with its fragment. */
  url: string;
  /** All the text in the element, with its white space. */
  text: string;
  /** What follows `#` in the URL, or `""`. */
  fragment: string;
  /** Whether its `rel` has `nofollow`. */
  nofollow: boolean;
}

/**
 * Extracts and filters a page's links, resolving them as a browser does.
 *
 * ```ts
 * const products = new LinkExtractor({ allow: /\/products\//, restrictCss: "main" });
 * for (const { url, text } of products.extract({ url, body })) console.log(url, text);
 * ```
 */
export class LinkExtractor {
  readonly #settings: Settings;
  readonly #find: (source: Source) => readonly Candidate[];
  readonly #accepts: (url: Address) => boolean;

  /** Throws on an unknown option, or a bad pattern, domain or selector. */
  constructor(options: LinkExtractorOptions = {}) {
    this.#settings = toSettings(options);
    this.#find = candidateFinder(this.#settings);
    this.#accepts = urlFilter(this.#settings);
  }

  /** The page's links, in document order. Values that are no URL, and schemes such as `mailto:`, are left out. */
  extract(source: Source): Link[] {
    const { restrictText = [], canonicalize = false, unique = true } = this.#settings;
    const links: Link[] = [];
    const seen = new Set<string>();
    for (const { url: parsed, text, nofollow } of this.#find(source)) {
      const url = canonicalize ? canonical(parsed) : parsed.href;
      if (seen.has(url) || !this.#accepts(parsed) || !allowedBy(restrictText, text)) continue;
      if (unique) seen.add(url);
      links.push({ url, text, fragment: canonicalize ? "" : parsed.hash.slice(1), nofollow });
    }
    return links;
  }

  /**
   * Whether an absolute URL passes the patterns, domains and extensions. With a `restrict…` option it is always
   * false, since a URL alone has no region and no text.
   */
  matches(url: string): boolean {
    const { restrictCss, restrictXpaths, restrictText } = this.#settings;
    if (restrictCss?.length || restrictXpaths?.length || restrictText?.length) return false;
    try {
      return this.#accepts(new URL(url));
    } catch {
      return false;
    }
  }

  /** Its options, by which an incremental crawl can tell that a rule has changed. */
  toJSON(): LinkExtractorOptions {
    return { ...this.#settings };
  }
}
