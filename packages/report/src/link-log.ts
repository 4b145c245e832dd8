import type { Context, Events, Page, RequestInit } from "@crawl/core";

const TEXT_LENGTH = 100;

type Link = [url: string, text: string];

/** The pages that link to a URL, each with its link texts, and how many others there are whose addresses are lost. */
export interface Referrers {
  pages: Map<string, string[]>;
  unnamed: number;
}

/** Logs the links to URLs that may yet turn out broken, redirected or blocked. The first link to a URL is on its request, and is not logged. */
export class LinkLog {
  readonly #storage: Context["storage"];
  /** URLs that are known to work, or that will never be fetched. */
  readonly #settled = new Set<string>();
  /** The links of the pages that are being handled, for their text. */
  readonly #found = new Map<string, readonly RequestInit[]>();
  readonly #unsaved = new Map<string, Set<string>>();

  constructor({ storage }: Context) {
    this.#storage = storage;
  }

  found({ url }: Page, links: readonly RequestInit[]): void {
    this.#found.set(url, links);
  }

  done(url: string): void {
    this.#found.delete(url);
  }

  settle(url: string): void {
    this.#settled.add(url);
  }

  skipped({ url, reason, from, request }: Events["skip"]): void {
    if (reason === "offsite" && !request) this.settle(url);
    if (reason !== "duplicate" || request || from === undefined || this.#settled.has(url)) return;
    // Saved before the event loop turns, and so no later than the commit that finishes the linking page.
    if (this.#unsaved.size === 0) queueMicrotask(() => this.#save());
    this.#unsaved.set(from, (this.#unsaved.get(from) ?? new Set<string>()).add(url));
  }

  /** Adds the logged links to the referrers of the URLs that are asked about. */
  async complete(wanted: Map<string, Referrers>): Promise<void> {
    if (wanted.size === 0) return;
    for await (const [, { from, links }] of this.#storage.entries<{ from: string; links: Link[] }>("links "))
      for (const [url, text] of links) {
        const pages = wanted.get(url)?.pages;
        pages?.set(from, [...(pages.get(from) ?? []), text]);
      }
    // How version 0.1 kept them, in a crawl that it began.
    for await (const [key, { count, urls }] of this.#storage.entries<{ count: number; urls: string[] }>("referrers ")) {
      const referrers = wanted.get(key.slice("referrers ".length));
      if (!referrers) continue;
      for (const page of urls) referrers.pages.set(page, referrers.pages.get(page) ?? [""]);
      referrers.unnamed = count - urls.length;
    }
  }

  #save(): void {
    for (const [from, urls] of this.#unsaved) {
      const found = this.#found.get(from)?.filter(({ url }) => urls.has(url)) ?? [];
      const links = found.map(({ url, meta }): Link => [url, shortText(meta?.link?.text)]);
      for (const { url } of found) urls.delete(url);
      for (const url of urls) links.push([url, ""]);
      this.#storage.set(`links ${from} ${links[0]?.[0]}`, { from, links });
    }
    this.#unsaved.clear();
  }
}

export const shortText = (text = ""): string => text.replace(/\s+/g, " ").trim().slice(0, TEXT_LENGTH);
