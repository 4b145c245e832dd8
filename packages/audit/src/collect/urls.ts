import type { Context } from "@crawl/core";
import type { RecordStore } from "./records.ts";

/** Numbers each URL, so that a reference to it costs a few bytes. Spellings that the engine takes as one share a number. */
export class Urls {
  readonly #records: RecordStore;
  readonly #keyOf: Context["keyOf"];
  readonly #urls: string[] = [];
  readonly #ids = new Map<string, number>();
  readonly #invalid = new Set<number>();

  private constructor(records: RecordStore, keyOf: Context["keyOf"]) {
    this.#records = records;
    this.#keyOf = keyOf;
  }

  static async open(records: RecordStore, keyOf: Context["keyOf"]): Promise<Urls> {
    const urls = new Urls(records, keyOf);
    for (const [id, url] of await records.all("url")) urls.#enter(id, url, urls.#key(url));
    return urls;
  }

  get size(): number {
    return this.#urls.length;
  }

  at(id: number): string {
    return this.#urls[id] as string;
  }

  /** Whether it stands for a value that cannot be read as a URL. */
  isInvalid(id: number): boolean {
    return this.#invalid.has(id);
  }

  /** The number of a URL that has been met, or `undefined`. */
  find(url: string): number | undefined {
    return this.#ids.get(url) ?? this.#ids.get(this.#key(url) ?? url);
  }

  idOf(url: string): number {
    const known = this.#ids.get(url);
    if (known !== undefined) return known;
    const key = this.#key(url);
    const id = this.#ids.get(key ?? url) ?? this.size;
    if (id === this.size) {
      // A copy, since a slice would keep its whole page in memory.
      const copy = ` ${url}`.slice(1);
      this.#enter(id, copy, key);
      this.#records.set("url", id, copy);
    }
    return id;
  }

  #key(url: string): string | undefined {
    return URL.canParse(url) ? this.#keyOf({ url }) : undefined;
  }

  #enter(id: number, url: string, key: string | undefined): void {
    if (key === undefined) this.#invalid.add(id);
    this.#urls[id] = url;
    this.#ids.set(key === undefined || key === url ? url : key, id);
  }
}
