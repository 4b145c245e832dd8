import type { Storage } from "@crawl/core";
import type { AuditOptions } from "../options.ts";

const FILE =
  /^[^?]*\/\/[^/]*\/[^?]*\.(?:7z|aac|apk|avif?|bmp|bz2|css|csv|deb|dmg|docx?|epub|exe|flac|gif|gz|ico|ics|iso|jar|jpe?g|json|m4[av]|m?js|mkv|mov|mp[34]|msi|od[pst]|og[gv]|otf|pdf|png|pptx?|rar|rpm|rtf|svg|tar|tgz|tiff?|ttf|txt|wasm|wav|web[mp]|whl|woff2?|xlsx?|xz|zip|zst)(?:\?|$)/i;

/** Whether a URL's name says that it is a file, which is checked without being downloaded. */
export const looksLikeFile = (url: string): boolean => FILE.test(url);

/** Unlike the crawl's scope, it tells ports apart: a server on another port is another site. */
export const hostOf = (url: string): string => /^https?:\/\/(?:[^/]*@)?(?:www\.)?([^/]*)/.exec(url)?.[1] ?? "";

/** People write a domain as `Example.com`, `*.example.com` or `https://example.com/`. */
const suffixOf = (domain: string): string =>
  `.${URL.parse(`http://${domain.trim().replace(/^(?:\w+:\/\/)?(?:\*?\.)?/, "")}`)?.hostname}`;

/** Which URLs are the site's own. They are crawled; others are only checked. */
export class Site {
  readonly #storage: Storage;
  readonly #root: string | undefined;
  readonly #suffixes: string[];
  readonly #hosts = new Set<string>();

  private constructor(storage: Storage, { root, allowDomains = [] }: AuditOptions) {
    this.#storage = storage;
    this.#root = root && new URL(root).href;
    this.#suffixes = allowDomains.map(suffixOf);
  }

  static async open(storage: Storage, options: AuditOptions): Promise<Site> {
    const site = new Site(storage, options);
    for await (const [, host] of storage.entries<string>("host ")) site.#hosts.add(host);
    return site;
  }

  join(url: string): void {
    const host = hostOf(url);
    if (!this.#hosts.has(host)) this.#storage.set(`host ${host}`, host);
    this.#hosts.add(host);
  }

  owns(url: string): boolean {
    const root = this.#root;
    if (root && (url.startsWith(root) || `${url}/` === root)) return true;
    const host = hostOf(url);
    if (!root && this.#hosts.has(host)) return true;
    return this.#suffixes.some((suffix) => `.${host.replace(/:\d+$/, "")}`.endsWith(suffix));
  }
}
