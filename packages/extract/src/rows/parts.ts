import { type ChildNode, isText } from "domhandler";
import type { Box, Outline } from "./outline.ts";
import { isMoney, isOtherAmount, isPrice, PRICE_WORDS } from "./prices.ts";
import type { Run } from "./runs.ts";

/** One value in a record. */
export interface Part {
  /** The element that holds the text. */
  box: Box;
  text: string;
  label?: string;
}

const INLINE = new Set(
  "a abbr b bdi cite code data em font i ins kbd label mark nobr q s small span strong sub sup time u var wbr".split(
    " ",
  ),
);
/** Controls, and text for screen readers, which are the same in every record. */
const NO_VALUE =
  /\b(?:btn|button|sr only|visually ?hidden|screen reader|add to|(?:add)?to(?:cart|compare)|\w*wishlist|quick ?view|read ?more|more link|material icons)\b/;
/** Few pages nest a record deeper. Below that, an element's text is one value. */
const MAX_DEPTH = 40;

const tidy = (text: string): string => text.replace(/\s+/g, " ").trim();
const withoutColon = (text: string): string => text.replace(/ ?[:：]$/, "");
/** A label is a few words with no figures, since figures are data. */
const LABEL = /^(\p{L}[\p{L}\p{M}.#()/'’-]*(?: [\p{L}\p{M}.#()/'’&-]+){0,3}) ?[:：](?: |$)/u;

/** An amount under another label, such as "Shipping", is a value of its own. */
const namesPrice = (label?: string): boolean => label === undefined || PRICE_WORDS.test(label.toLowerCase());
const isControl = (box: Box): boolean => box.size < 40 && (box.tag === "button" || NO_VALUE.test(box.classes.words));

/** Splits a record into its values, in reading order. */
class PartReader {
  readonly parts: Part[] = [];
  readonly prices: (Box | string)[] = [];
  #line = "";
  #label: { text: string; until: number } | undefined;

  constructor(
    readonly page: Outline,
    readonly title: Box | undefined,
  ) {}

  #labelOf({ index }: Box): string | undefined {
    return this.#label && index <= this.#label.until ? this.#label.text : undefined;
  }

  /** Ends the line that is being read, which is either a label or a value. */
  flush(box: Box): void {
    const text = this.#line && tidy(this.#line).replace(/^[,;|·•–—] ?| ?[,;|·•–—]$/g, "");
    this.#line = "";
    if (!/[\p{L}\p{N}★]/u.test(text)) return;
    const [written = "", label] = (text.length < 200 && LABEL.exec(text)) || [];
    const isLabel =
      box.tag === "dt" || box.tag === "th" || /\blabel\b.*\bfield\b|\bfield label\b/.test(box.classes.words);
    if (written === text || (isLabel && text.length < 40 && !/\d/.test(text))) {
      this.#label = { text: withoutColon(text), until: (box.ownSize < box.size ? box : (box.parent ?? box)).last };
      return;
    }
    const pending = this.#labelOf(box);
    this.#label = undefined;
    const isLabelled = label !== undefined && pending === undefined && text.length < 100;
    const part = { box, text: isLabelled ? text.slice(written.length) : text, label: isLabelled ? label : pending };
    if (namesPrice(part.label) && isMoney(part.text) && !isOtherAmount(box)) this.prices.push(part.text);
    else this.parts.push(part);
  }

  /** Whether an inline element is a value or a label of its own, and not words in its parent's sentence. */
  #standsAlone(box: Box, parent: Box): boolean {
    if (parent.ownSize === 0 || !INLINE.has(box.tag) || box.tag === "time" || this.#holdsTitle(box)) return true;
    if (box.size < 40 && /[:：]$/.test(box.sample)) return true;
    const isNamed =
      box.classes.meaningful.length > 0 || "itemprop" in box.element.attribs || "rel" in box.element.attribs;
    return parent.ownSize < 60 && (isNamed || (box.tag !== "sup" && isPrice(this.page, box)));
  }

  #holdsTitle({ index, last }: Box): boolean {
    return this.title !== undefined && this.title.index >= index && this.title.index <= last;
  }

  read(box: Box, depth: number): void {
    if (box === this.title) this.#label = undefined;
    else if (box.hidden) return;
    else if (!this.#holdsTitle(box) && isControl(box)) {
      // A label for screen readers still names the value after it.
      const text = tidy(box.sample);
      if (LABEL.exec(text)?.[0] === text)
        this.#label = { text: withoutColon(text), until: (box.parent?.children[box.place + 1] ?? box).last };
    } else if (!this.#holdsTitle(box) && isPrice(this.page, box) && namesPrice(this.#labelOf(box))) {
      this.prices.push(box);
      this.#label = undefined;
    } else if (box.size > 0) {
      if (depth > MAX_DEPTH) this.#line = this.page.textOf(box);
      else this.readNodes(box.element.firstChild, undefined, box, 0, depth);
      this.flush(box);
    }
  }

  /** Reads from one node to another, which are children of `owner`. `next` is the place of the first element among them. */
  readNodes(first: ChildNode | null, last: ChildNode | undefined, owner: Box, next: number, depth: number): void {
    for (let node = first, place = next; node; node = node === last ? null : node.next) {
      const child = owner.children[place];
      if (isText(node)) this.#line += node.data;
      else if (node === child?.element) {
        place++;
        if (child.tag === "br") this.flush(owner);
        else if (this.#standsAlone(child, owner)) {
          this.flush(owner);
          this.read(child, depth + 1);
        } else if (!child.hidden && !isControl(child))
          this.#line +=
            child.children.length > 0
              ? ` ${this.page.textOf(child)} `
              : child.element.children.map((inner) => (isText(inner) ? inner.data : "")).join("");
      }
    }
  }
}

/** A record's values other than its title, and the boxes that hold its prices. */
export function partsOf(
  page: Outline,
  { head, tail, end }: Run,
  title: Box | undefined,
): { parts: Part[]; prices: (Box | string)[] } {
  const reader = new PartReader(page, title);
  for (const box of [head, ...tail]) reader.read(box, 0);
  if (end && head.parent) {
    reader.readNodes(head.element.next, end, head.parent, head.place + 1, 0);
    reader.flush(head.parent);
  }
  return reader;
}
