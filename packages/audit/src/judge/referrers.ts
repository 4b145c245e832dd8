const KEPT = 20;
/** Past this many different link texts, further ones are not kept. */
const MAX_TEXTS = 200_000;

/** The pages that refer to something: how many, and the first few with their link text. */
export interface Referrers {
  count: number;
  sources: number[];
  texts: string[];
}

/** The referrers of many things, by number. It is flat, since an object for each would take five times the memory. */
export class ReferrerTable {
  #counts = new Int32Array();
  /** The last source that was counted. */
  #lasts = new Int32Array();
  /** `KEPT` places for each thing. */
  #sources = new Int32Array();
  #textIds = new Int32Array();
  readonly #texts = [""];
  readonly #idsByText = new Map([["", 0]]);

  constructor(size = 1024) {
    this.#grow(size);
  }

  /** All of one source's references must come together. */
  add(thing: number, source: number, text: string): void {
    if (thing >= this.#counts.length) this.#grow(2 * thing + 1);
    if (this.countOf(thing) === 0 || this.#lasts[thing] !== source) (this.#counts[thing] as number)++;
    this.#lasts[thing] = source;
    if (this.countOf(thing) > KEPT) return;
    const place = thing * KEPT + this.countOf(thing) - 1;
    this.#sources[place] = source;
    this.#textIds[place] ||= this.#idOf(text);
  }

  countOf(thing: number): number {
    return this.#counts[thing] ?? 0;
  }

  get(thing: number): Referrers {
    const referrers: Referrers = { count: this.countOf(thing), sources: [], texts: [] };
    for (let at = 0; at < Math.min(referrers.count, KEPT); at++) {
      referrers.sources.push(this.#sources[thing * KEPT + at] as number);
      referrers.texts.push(this.#texts[this.#textIds[thing * KEPT + at] as number] as string);
    }
    return referrers;
  }

  #idOf(text: string): number {
    const known = this.#idsByText.get(text);
    if (known !== undefined || this.#texts.length >= MAX_TEXTS) return known ?? 0;
    this.#idsByText.set(text, this.#texts.length);
    return this.#texts.push(text) - 1;
  }

  #grow(size: number): void {
    const grown = (old: Int32Array, length: number): Int32Array<ArrayBuffer> => {
      const array = new Int32Array(length);
      array.set(old);
      return array;
    };
    this.#counts = grown(this.#counts, size);
    this.#lasts = grown(this.#lasts, size);
    this.#sources = grown(this.#sources, size * KEPT);
    this.#textIds = grown(this.#textIds, size * KEPT);
  }
}
