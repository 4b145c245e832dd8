import { cut, printable, readable } from "../text.ts";

const LONGEST = 2100;
const ITEMS_A_PIECE = 500;

/** JSON with no `<`, so that no text in it can end the script element that holds it. */
export const scriptJson = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

/** A JSON array in pieces, since the whole can be tens of megabytes. */
export function* jsonPieces<T>(items: readonly T[], toValue: (item: T) => unknown = (item) => item): Generator<string> {
  yield "[";
  for (let at = 0; at < items.length; at += ITEMS_A_PIECE)
    yield (at > 0 ? "," : "") + scriptJson(items.slice(at, at + ITEMS_A_PIECE).map(toValue)).slice(1, -1);
  yield "]";
}

/** The texts of a report's lists, as the reader sees them. Each is stored once, and named by its place. */
export class Strings {
  /** URLs on the site's own origin are shown as paths. */
  readonly origin: string;
  /** By the place of a URL, a link to the file on disk that stands for it. */
  readonly files: Record<number, string> = {};
  readonly #places = new Map<string, number>([["", 0]]);
  readonly #linkToFile: ((url: string) => string | undefined) | undefined;

  constructor(origin: string, linkToFile?: (url: string) => string | undefined) {
    this.origin = origin;
    this.#linkToFile = linkToFile;
  }

  short(url: string): string {
    const isOwn = url.startsWith(`${this.origin}/`) && !url.startsWith(`${this.origin}//`);
    return readable(isOwn ? url.slice(this.origin.length) : url);
  }

  text(text: string): number {
    if (!this.#places.has(text)) this.#places.set(text, this.#places.size);
    return this.#places.get(text) as number;
  }

  url(url: string): number {
    const place = this.text(this.short(url));
    const file = this.files[place] ?? this.#linkToFile?.(url);
    if (file) this.files[place] = file;
    return place;
  }

  /** A sentence that may name URLs. */
  sentence(text: string): number {
    return this.text(text.replace(/(?<!\S)https?:\/\/\S+/g, (url) => this.short(url)));
  }

  json(): Generator<string> {
    return jsonPieces([...this.#places.keys()], (text) => printable(cut(text, LONGEST)));
  }
}
