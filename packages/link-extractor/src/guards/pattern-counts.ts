import type { Storage } from "@crawl/core";

/** A group of linked URLs that differ only in numbers or query values. */
export interface PatternSize {
  /** Such as `https://example.com/events/{n}?month=*`. */
  pattern: string;
  /** How many of its URLs were fetched. */
  pages: number;
  /** How many were left out by `maxPerPattern`. */
  skipped: number;
  example: string;
}

const PREFIX = "pattern ";
const MAX_IN_MEMORY = 4000;
const NUMBER = "{n}";

const withoutNumbers = (text: string): string =>
  text.replace(/%[\da-f]{2}|\d+/gi, (found) => (found[0] === "%" ? found : NUMBER));

/** A URL's pattern, unless it has no number and no query, and so is alone of its kind. */
export function patternOf(url: string): string | undefined {
  const [start, mark] = [url.indexOf("/", "https://".length), url.indexOf("?")];
  const page = url.slice(0, start) + withoutNumbers(url.slice(start, mark < 0 ? undefined : mark));
  if (mark < 0) return page === url ? undefined : page;
  const pairs = url.slice(mark + 1).split("&");
  const names = new Set(pairs.map((pair) => withoutNumbers(pair.replace(/=.*/, "=*"))));
  return `${page}?${[...names].sort().join("&")}`;
}

/** The source of a RegExp for a pattern's URLs, which a shell takes between single quotes. */
export function regExpOf(pattern: string): string {
  const literal = (text: string): string =>
    text
      .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
      .replaceAll("\\{n\\}", "\\d+")
      .replaceAll("'", "\\x27");
  const [page = "", query] = pattern.split(/\?(.*)/);
  const names = query?.split("&").map((pair) => `(?=.*[?&]${literal(pair.replace(/\*$/, ""))})`);
  return `^${literal(page)}${names?.join("") ?? "$"}`.replace(/(?=\(\?=)/, "(?=\\?)");
}

/** How many URLs each pattern has had. The largest are kept in memory. */
export class PatternCounts {
  readonly #sizes = new Map<string, PatternSize>();
  readonly #storage: Storage | undefined;
  readonly #exact: boolean;

  /** If they must be `exact`, small counts that leave memory stay in the storage. Otherwise they are forgotten. */
  constructor(storage: Storage | undefined, exact: boolean) {
    this.#storage = storage;
    this.#exact = exact;
  }

  async load(): Promise<void> {
    for await (const [, size] of this.#storage?.entries<PatternSize>(PREFIX) ?? []) this.#keep(size);
  }

  get(pattern: string, example: string): PatternSize {
    return this.#sizes.get(pattern) ?? this.#keep({ pattern, pages: 0, skipped: 0, example });
  }

  /** Like `get`, but it also finds a count that has left memory. */
  async recall(pattern: string, example: string): Promise<PatternSize> {
    const stored = this.#sizes.has(pattern) ? undefined : await this.#storage?.get<PatternSize>(PREFIX + pattern);
    return stored && !this.#sizes.has(pattern) ? this.#keep(stored) : this.get(pattern, example);
  }

  /** Counts one URL. Call it as the request ends, and the count is committed with it. */
  add(size: PatternSize, outcome: "pages" | "skipped"): void {
    size[outcome]++;
    this.#keep(size);
    this.#storage?.set(PREFIX + size.pattern, size);
  }

  largest(count: number): PatternSize[] {
    return [...this.#sizes.values()].sort((a, b) => b.pages + b.skipped - a.pages - a.skipped).slice(0, count);
  }

  #keep(size: PatternSize): PatternSize {
    if (this.#sizes.size >= MAX_IN_MEMORY) {
      for (const { pattern } of this.largest(MAX_IN_MEMORY).slice(MAX_IN_MEMORY / 2)) {
        this.#sizes.delete(pattern);
        if (!this.#exact) this.#storage?.delete(PREFIX + pattern);
      }
    }
    this.#sizes.set(size.pattern, size);
    return size;
  }
}
