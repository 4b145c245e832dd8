import type { Faults } from "../faults.ts";
import type { Element } from "./element.ts";

// Far above any real entry; they keep memory flat on a file that is one endless entry.
const MAX_DEPTH = 32;
const MAX_ELEMENTS = 50_000;
const MAX_TEXT = 4_194_304;

/** Builds the small tree of one entry at a time, from tags that may not match up. */
export class RecordBuilder {
  readonly #faults: Faults;
  readonly #open: Element[] = [];
  #elements = 0;
  #characters = 0;
  /** The entry that is being built. */
  record: Element | undefined;

  constructor(faults: Faults) {
    this.#faults = faults;
  }

  open(tag: string, name: string, attributes: string): void {
    const element: Element = { tag, name, attributes, text: "", children: undefined, closed: false, spoiled: false };
    const parent = this.#open.at(-1);
    this.#characters += attributes.length;
    if (parent) {
      // An entry's own text may be its address, beside its elements. In any other element, markup breaks the value.
      if (parent === this.record) parent.text += " ";
      else parent.spoiled = true;
      if (++this.#elements > MAX_ELEMENTS || this.#characters > MAX_TEXT || this.#open.length >= MAX_DEPTH) {
        this.#faults.note("has an entry that is too large or too deeply nested to be read in full");
        return;
      }
      if (parent.children) parent.children.push(element);
      else parent.children = [element];
    } else this.record = element;
    this.#open.push(element);
  }

  text(text: string): void {
    const element = this.#open.at(-1);
    if (!element || element.spoiled) return;
    this.#characters += text.length;
    if (this.#characters > MAX_TEXT) element.spoiled = true;
    else element.text += text;
  }

  /** Marks the innermost element's text as unreliable. */
  spoil(): void {
    const element = this.#open.at(-1);
    if (element) element.spoiled = true;
  }

  /** Closes an element and any that were left open inside it. Says whether that ends the entry. */
  close(tag: string): boolean {
    const open = this.#open;
    let depth = open.length - 1;
    while (depth >= 0 && open[depth]?.tag !== tag) depth--;
    if (depth !== open.length - 1) this.#faults.note("has tags that do not match up", `</${tag}>`);
    if (depth < 0) this.spoil();
    else {
      while (open.length > depth + 1) open.pop();
      const element = open.pop();
      if (element) element.closed = true;
    }
    return depth === 0;
  }

  /** Gives the entry as far as it got, and makes room for the next. */
  take(): Element | undefined {
    const { record } = this;
    this.record = undefined;
    while (this.#open.length > 0) this.#open.pop();
    this.#elements = this.#characters = 0;
    return record;
  }
}
