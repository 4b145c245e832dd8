/** Hears what a `Scanner` finds. */
export interface MarkupListener {
  /** `name` is in lower case, with its prefix. It starts with `!` or `?` for a declaration, which is never closed. */
  open: (name: string, attributes: string) => void;
  close: (name: string) => void;
  /** A piece of text, with its entities still in it. */
  text: (text: string) => void;
  /** A `<` that starts no tag. */
  stray: () => void;
  /** May read whole elements at `at` by itself. Gives how many characters it took. */
  shortcut: (text: string, at: number) => number;
}

const MAX_TAG = 16_384;
const [SPACE, BANG, QUOTE, APOSTROPHE, SLASH, LESS, EQUALS, GREATER] = [32, 33, 34, 39, 47, 60, 61, 62] as const;

/** A forgiving XML tokenizer. It keeps no stack, and at most one unfinished tag between chunks. */
export class Scanner {
  readonly #listener: MarkupListener;
  #rest = "";
  /** What ends the comment or CDATA section that is open. */
  #until: "" | "-->" | "]]>" = "";

  constructor(listener: MarkupListener) {
    this.#listener = listener;
  }

  write(chunk: string): void {
    // Unlike +, join gives a flat string, which is faster to read.
    const text = [this.#rest, chunk].join("");
    let at = 0;
    while (at < text.length) {
      let next: number;
      if (this.#until) next = this.#section(text, at);
      else if (text.charCodeAt(at) === LESS) {
        const taken = this.#listener.shortcut(text, at);
        next = taken ? at + taken : this.#tag(text, at);
      } else {
        next = text.indexOf("<", at);
        if (next < 0) next = text.length;
        this.#listener.text(text.slice(at, next));
      }
      if (next === at) break;
      at = next;
    }
    this.#rest = text.slice(at);
  }

  #section(text: string, at: number): number {
    const found = text.indexOf(this.#until, at);
    const end = found < 0 ? Math.max(at, text.length - 2) : found;
    if (this.#until === "]]>") this.#listener.text(text.slice(at, end).replaceAll("&", "&amp;"));
    if (found < 0) return end;
    this.#until = "";
    return end + 3;
  }

  /** Gives the position after the tag, or `at` if the rest of it is still to come. */
  #tag(text: string, at: number): number {
    if (at + 1 === text.length) return at;
    const first = text.charCodeAt(at + 1);
    if (first === BANG) {
      if (text.startsWith("--", at + 2)) this.#until = "-->";
      else if (text.startsWith("[CDATA[", at + 2)) this.#until = "]]>";
      if (this.#until) return at + (this.#until === "-->" ? 4 : 9);
    }
    const start = first === SLASH ? at + 2 : at + 1;
    const limit = Math.min(text.length, at + MAX_TAG);
    let nameEnd = start;
    for (; nameEnd < limit; nameEnd++) {
      const code = text.charCodeAt(nameEnd);
      if (code === GREATER || code <= SPACE || code === SLASH || code === LESS) break;
    }
    const end = endOfTag(text, nameEnd, limit);
    if (end === text.length && end < at + MAX_TAG) return at;
    if (end === limit || nameEnd === start || text.charCodeAt(end) === LESS) {
      this.#listener.stray();
      return at + 1;
    }
    const name = text.slice(start, nameEnd).toLowerCase();
    if (first !== SLASH) this.#listener.open(name, text.slice(nameEnd, end));
    if (first === SLASH || text.charCodeAt(end - 1) === SLASH) this.#listener.close(name);
    return end + 1;
  }
}

/** Finds the `>` that is outside attribute values. XML allows `<` nowhere in a tag, so that ends the search too. */
function endOfTag(text: string, from: number, limit: number): number {
  let quote = 0;
  let previous = 0;
  for (let at = from; at < limit; at++) {
    const code = text.charCodeAt(at);
    if (code === LESS || (code === GREATER && !quote)) return at;
    if (code === quote) quote = 0;
    else if (!quote && previous === EQUALS && (code === QUOTE || code === APOSTROPHE)) quote = code;
    if (code > SPACE) previous = code;
  }
  return limit;
}
