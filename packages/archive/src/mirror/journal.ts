import type { Context, Request } from "@crawl/core";
import type { Manifest, Move, Saved } from "./manifest.ts";

/** What a crawl has learnt of each URL. It is in the crawl's storage, and so committed along with each request. */
export class Journal {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  readonly keyOf = (url: string): string => this.#context.keyOf({ url });

  saved(saved: Saved, during: Request): void {
    this.#set(saved.isAsset ? "asset" : "page", saved.url, saved, during);
  }

  /** A passing redirect, as to a log-in page, leaves an earlier copy of the page in place. A meta refresh has the `status` 200. */
  moved(url: string, to: string, status?: number, during?: Request): void {
    const isForGood = status === 200 || status === 301 || status === 308;
    this.#set("move", url, { url, to, isForGood }, during);
  }

  /** Notes the redirects that led to a request, unless they are known. A kill can lose those that the queue has kept. */
  async movedAlong({ url, redirects = [] }: Request): Promise<void> {
    for (const [index, hop] of redirects.entries()) {
      if (hop.method !== "GET" || (await this.#context.storage.get(`move ${this.keyOf(hop.url)}`))) continue;
      this.moved(hop.url, redirects[index + 1]?.url ?? url, hop.status);
    }
  }

  gone(url: string): void {
    this.#set("gone", url, true);
  }

  unchanged(url: string): void {
    this.#set("same", url, true);
  }

  /** Brings a manifest up to date, and gives what this crawl saved. */
  async applyTo({ saved, moves }: Manifest): Promise<Set<Saved>> {
    const earlier = new Map(saved);
    for await (const [key] of this.#entries("gone")) {
      if (await this.#context.storage.get(`same ${key}`)) continue;
      saved.delete(key);
      moves.delete(key);
    }
    for await (const [key, { url, to, isForGood }] of this.#entries<Move & { isForGood: boolean }>("move")) {
      if (isForGood) saved.delete(key);
      moves.set(key, { url, to });
    }
    const fresh = new Map<string, Saved>();
    for (const kind of ["asset", "page"])
      for await (const [key, entry] of this.#entries<Saved>(kind)) fresh.set(key, entry);
    for (const [key, entry] of fresh) {
      const before = earlier.get(key);
      if (before?.extension === entry.extension) entry.file = before.file;
      saved.set(key, entry);
      moves.delete(key);
    }
    return new Set(fresh.values());
  }

  #set(kind: string, url: string, value: unknown, during?: Request): void {
    this.#context.storage.set(`${kind} ${this.keyOf(url)}`, value, during);
  }

  async *#entries<T>(kind: string): AsyncGenerator<[key: string, value: T]> {
    for await (const [key, value] of this.#context.storage.entries<T>(`${kind} `))
      yield [key.slice(kind.length + 1), value];
  }
}
