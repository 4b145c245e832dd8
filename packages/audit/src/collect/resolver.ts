import { linkResolver, type Source } from "@crawl/html";
import { KINDS, type Reference as Written } from "@crawl/html/references";
import { idPartOf } from "../read/anchors.ts";
import { tidy } from "../read/page.ts";
import type { Reference } from "./records.ts";
import type { Urls } from "./urls.ts";

const TEXT_LENGTH = 100;
const CACHE_SIZE = 20_000;
/** In place of an id, for `mailto:`, `data:` and the like. */
const NOT_WEB = -1;
/** Cloudflare writes `mailto:` links so. Its script restores them, and the address itself answers 404. */
const HIDDEN_EMAIL = "/cdn-cgi/l/email-protection";

/** Resolves references as a browser does. A site's pages repeat each other's, so the answers are kept. */
export class Resolver {
  readonly #urls: Urls;
  readonly #cache = new Map<string, number>();

  constructor(urls: Urls) {
    this.#urls = urls;
  }

  resolve(source: Source, written: Iterable<Written>): Reference[] {
    const toUrl = linkResolver(source);
    const folder = toUrl(".")?.href;
    const base = toUrl("")?.href;
    const references: Reference[] = [];
    for (const { value, kind, text } of written) {
      const mark = value.indexOf("#");
      // The "#" stays, or white space before it would be trimmed.
      const address = mark < 0 ? value : value.slice(0, mark + 1);
      const key = `${/^[\w./]/.test(address) && !/^https?:(?!\/\/)|\?/i.test(address) ? folder : base} ${address}`;
      const target = this.#cache.get(key) ?? this.#learn(key, address, toUrl(address));
      if (target === NOT_WEB) continue;
      const reference: Reference = [target, KINDS.indexOf(kind), tidy(text, TEXT_LENGTH)];
      const fragment = mark < 0 ? "" : idPartOf(value.slice(mark + 1));
      if (fragment) reference.push(fragment);
      references.push(reference);
    }
    return references;
  }

  #learn(key: string, address: string, url: URL | undefined): number {
    const isWeb = url ? url.protocol === "https:" || url.protocol === "http:" : /^\s*(?:https?:|\/\/)/i.test(address);
    if (!isWeb || url?.pathname === HIDDEN_EMAIL) return NOT_WEB;
    const target = this.#urls.idOf((url?.href ?? address.trim()).replace(/#$/, ""));
    if (this.#cache.size >= CACHE_SIZE) this.#cache.clear();
    this.#cache.set(key, target);
    return target;
  }
}
