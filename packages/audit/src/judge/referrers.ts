const KEPT = 20;

/** The pages that refer to something: how many, and the first few with their link text. */
export class Referrers {
  count = 0;
  readonly sources: number[] = [];
  readonly texts: string[] = [];
  #last = -1;

  /** All of one source's references must come together. Without `text`, less memory is used. */
  add(source: number, text?: string): void {
    const isNew = source !== this.#last;
    this.#last = source;
    if (isNew) this.count++;
    if (this.count > KEPT) return;
    if (isNew) this.sources.push(source);
    if (text) this.texts[this.count - 1] ||= text;
  }
}
