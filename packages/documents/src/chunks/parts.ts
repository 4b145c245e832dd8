/** Gathers text into parts of a limited length. */
export class Parts {
  readonly done: string[] = [];
  #text = "";
  #length = 0;
  #hasBody = false;

  /** `margin` is how many characters will be put before each line, as in a quote. `room` is for the first part. */
  constructor(
    readonly size: number,
    readonly margin = 0,
    private room = size,
  ) {}

  /** Whether the open part has more than headings, and so may be closed. */
  get hasBody(): boolean {
    return this.#hasBody;
  }

  /** Whether the open part is still empty, and has its full size. */
  get isFresh(): boolean {
    return this.#text === "" && this.room === this.size;
  }

  lengthOf(text: string): number {
    return text.length + (this.margin && this.margin * text.split("\n").length);
  }

  /** How long a text may be, to fit in the open part after the separator `glue`. */
  roomAfter(glue: string): number {
    return this.#text ? this.room - this.#length - this.lengthOf(glue) + 2 * this.margin : this.room;
  }

  /** Adds the text if it fits in the open part, and tells whether it did. */
  add(text: string, glue: string, isBody = true): boolean {
    const left = this.roomAfter(glue) - this.lengthOf(text);
    if (left < 0) return false;
    this.#text += this.#text ? glue + text : text;
    this.#length = this.room - left;
    this.#hasBody ||= isBody;
    return true;
  }

  /** Adds the text uncut, here or in a new part, unless it is too long or would leave a heading by itself. */
  addWhole(text: string, glue: string, isBody = true): boolean {
    if (this.add(text, glue, isBody)) return true;
    if (!this.#hasBody || this.lengthOf(text) > this.size) return false;
    this.close();
    return this.add(text, glue, isBody);
  }

  close(): void {
    if (this.#text.trim()) this.done.push(this.#text.trimEnd());
    [this.#text, this.#length, this.#hasBody, this.room] = ["", 0, false, this.size];
  }
}
