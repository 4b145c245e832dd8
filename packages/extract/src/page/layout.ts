import type { AnyNode, Document, Element } from "domhandler";

/** An element, with the range of the page's text that it holds. */
export interface Box {
  element: Element;
  tag: string;
  /** Its class, id and other attributes that say what it is for, as they are written. */
  names: string;
  parent: Box | undefined;
  /** Its place in `Layout.boxes`, and that of its last descendant. */
  index: number;
  last: number;
  start: number;
  end: number;
}

const setOf = (names: string): ReadonlySet<string> => new Set(names.split(" "));
/** Elements whose content is not part of the text that a reader sees. */
const UNREAD = setOf("audio canvas datalist iframe noscript script select style svg template textarea title video");
const INLINE = setOf(
  "a abbr b bdi bdo big cite code data del em font i img ins label link mark meta q s small span strike strong sub sup time u wbr",
);
const UNTIDY = /[^\S ]| {2}/;

function namesOf({ attribs }: Element): string {
  let names = attribs.class ?? "";
  if (attribs.id) names += ` ${attribs.id}`;
  if (attribs.itemprop) names += ` ${attribs.itemprop}`;
  const hook = attribs["data-testid"] ?? attribs["data-test"];
  return (hook ? `${names} ${hook}` : names).slice(0, 500);
}

/** Whether a text is the cents of the number before it. Shops put them in a block of their own. */
const isCents = (text: string, { names }: Box, before: string): boolean =>
  /^[.,]?\d\d$/.test(text) &&
  /\d[.,]?$/.test(before.slice(-2)) &&
  (text.length === 3 || /cents?\b|fraction|decimal/i.test(names));

/** How many items pass a test, in a list where all that do come first. */
function countWhile<T>(items: T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A page's text in one string, and where each element lies in it. One search of the string then covers the page, and any
 * element's text is a slice of it. A line feed stands between blocks, and a tab between the text nodes of one line.
 */
export class Layout {
  readonly text: string;
  readonly boxes: Box[] = [];
  /** Whether any element has the type of a microdata or RDFa item. */
  hasItems = false;
  readonly #byTag = new Map<string, Box[]>();
  /** Where each text node starts, and the element that it is in. */
  readonly #starts: number[] = [];
  readonly #owners: Box[] = [];

  constructor(root: Document) {
    let [text, gap, last] = ["", "\n", ""];
    let open: Box | undefined;
    let node: AnyNode | null = root.firstChild;
    while (node || open) {
      if (!node) {
        const box = open as Box;
        box.end = text.length;
        box.last = this.boxes.length - 1;
        if (!INLINE.has(box.tag)) gap = "\n";
        node = box.element.next;
        open = box.parent;
      } else if ("attribs" in node) {
        open = this.#add(node, open, text.length);
        if (!INLINE.has(open.tag)) gap = "\n";
        node = UNREAD.has(open.tag) ? null : node.firstChild;
      } else {
        if (node.type === "text" && open) {
          const { data } = node;
          const words = data.trim();
          if (gap === "\t" && (words === "" || data[0] !== words[0])) gap = " \t";
          if (words !== "") {
            if (words.length <= 3 && isCents(words, open, last)) gap = "\t";
            last = words;
            this.#starts.push(text.length + gap.length);
            this.#owners.push(open);
            text += gap + (UNTIDY.test(words) ? words.replace(/\s+/g, " ") : words);
            gap = data.at(-1) === words.at(-1) ? "\t" : " \t";
          }
        }
        node = node.next;
      }
    }
    this.text = `${text}\n`;
  }

  #add(element: Element, parent: Box | undefined, start: number): Box {
    const [tag, index] = [element.name, this.boxes.length];
    const box = { element, tag, names: namesOf(element), parent, index, last: index, start, end: start };
    this.hasItems ||= element.attribs.itemtype !== undefined || element.attribs.typeof !== undefined;
    this.boxes.push(box);
    if (!this.#byTag.get(tag)?.push(box)) this.#byTag.set(tag, [box]);
    return box;
  }

  /** The elements with these tags, tag by tag. */
  all(...tags: string[]): Box[] {
    return tags.flatMap((tag) => this.#byTag.get(tag) ?? []);
  }

  /** The elements whose `names` match. */
  named(pattern: RegExp): Box[] {
    return this.boxes.filter(({ names }) => names !== "" && pattern.test(names));
  }

  /** The elements that start in a range of the text. */
  between(from: number, to: number): Box[] {
    const firstAt = (offset: number) => countWhile(this.boxes, ({ start }) => start < offset);
    return this.boxes.slice(firstAt(from), firstAt(to + 1));
  }

  /** The innermost element around the text node that starts at or before an offset. */
  boxAt(offset: number): Box {
    const count = countWhile(this.#starts, (start) => start <= offset);
    return (this.#owners[Math.max(0, count - 1)] ?? this.boxes[0]) as Box;
  }

  /** An element's text with its line feeds and tabs, or `""` if it is longer than the limit. */
  rawText({ start, end }: Box, limit = 400): string {
    return end - start > limit ? "" : this.text.slice(start, end).trim();
  }

  /** An element's text on one line, or `""` if it is longer than the limit. */
  textOf(box: Box, limit?: number): string {
    return oneLine(this.rawText(box, limit));
  }
}

/** Takes the layout's marks out of a part of its text. */
export const oneLine = (text: string): string => text.replaceAll("\t", "").replaceAll("\n", " ").trim();

export const contains = (outer: Box, inner: Box): boolean => outer.index <= inner.index && inner.index <= outer.last;

/** The element or the nearest of its ancestors that passes a test. The bound keeps deep pages linear. */
export function closest(box: Box | undefined, test: (box: Box) => boolean, steps = 6): Box | undefined {
  for (let at = box, left = steps; at && left >= 0; at = at.parent, left--) if (test(at)) return at;
  return undefined;
}
