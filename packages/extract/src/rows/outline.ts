import type { SelectOptions, Source } from "@crawl/html";
import { domOf } from "@crawl/html/dom";
import { type Element, isTag } from "domhandler";
import { type Classes, classReader } from "./classes.ts";

/** An element that can hold something for a reader, with the measures that finding records needs. */
export interface Box {
  element: Element;
  /** Its name, or the table element that its ARIA role stands for. */
  tag: string;
  classes: Classes;
  parent: Box | undefined;
  children: Box[];
  /** Its place among its parent's children. */
  place: number;
  /** Its place in `Outline.boxes`, and that of its last descendant. */
  index: number;
  last: number;
  hidden: boolean;
  /** The length of its own text, in how many pieces that comes, and the first of them. */
  ownSize: number;
  pieces: number;
  sample: string;
  /** Whether it starts with text of its own, and not with an element. */
  startsWithText: boolean;
  /** The length of all its visible text, of the part that is in links, and the number of its links and images. */
  size: number;
  linkSize: number;
  links: number;
  images: number;
}

/** A page as boxes. */
export interface Outline {
  source: Source;
  /** The parser that it was read with, if not the source's own. */
  parser: SelectOptions["parser"];
  /** In document order, starting with the root element. */
  boxes: Box[];

  /** What a field gives for the element. */
  textOf: (box: Box) => string;
}

/** `head` is not among them: on a page with no `<body>`, the default parser leaves `<main>` inside it. */
const SKIPPED = new Set(
  "audio canvas datalist iframe noscript script select style svg template textarea title video".split(" "),
);
const ROLES = new Map(
  Object.entries({ table: "table", grid: "table", row: "tr", cell: "td", gridcell: "td", columnheader: "th" }),
);
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;

/** V8 keeps a whole page in memory for as long as a slice of it lives. Joining strings makes a new one. */
export const copyOf = (text: string): string => ` ${text}`.slice(1);

export const isInside = (inner: Box, outer: Box): boolean => inner.index >= outer.index && inner.index <= outer.last;
export const isLink = ({ tag, element }: Box): boolean => tag === "a" && element.attribs.href !== undefined;
export const isHeading = ({ tag }: Box): boolean => tag.length === 2 && /h[1-6]/.test(tag);
export const isCell = ({ tag }: Box): boolean => tag === "td" || tag === "th";

function newBox(element: Element, parent: Box | undefined, index: number, classes: Classes): Box {
  const { role, hidden, style } = element.attribs;
  const isNative = element.name === "td" || element.name === "th";
  return {
    element,
    tag: (role && !isNative && ROLES.get(role)) || element.name,
    classes,
    parent,
    children: [],
    place: parent?.children.length ?? 0,
    index,
    last: index,
    hidden: hidden !== undefined || (style !== undefined && HIDING_STYLE.test(style)),
    ownSize: 0,
    pieces: 0,
    sample: "",
    startsWithText: false,
    size: 0,
    linkSize: 0,
    links: 0,
    images: element.name === "img" ? 1 : 0,
  };
}

/** Adds each box's measures to its parent's. Going backwards meets children first. */
function addUp(boxes: Box[]): void {
  for (let index = boxes.length - 1; index >= 0; index--) {
    const box = boxes[index] as Box;
    box.size += box.ownSize;
    if (isLink(box)) {
      box.linkSize = box.size;
      box.links++;
    }
    const { parent } = box;
    if (!parent) continue;
    parent.last = Math.max(parent.last, box.last);
    if (box.hidden) continue;
    parent.size += box.size;
    parent.linkSize += box.linkSize;
    parent.links += box.links;
    parent.images += box.images;
  }
}

function measure(source: Source, parser?: SelectOptions["parser"]): Outline {
  // biome-ignore lint/performance/useDomNodeTextContent: it is no DOM property
  const { root, innerText } = domOf(source, { parser });
  const classesOf = classReader();
  const boxes: Box[] = [];
  const pending = root.children.filter(isTag).reverse();
  const parents: (Box | undefined)[] = pending.map(() => undefined);
  for (let element = pending.pop(); element; element = pending.pop()) {
    const parent = parents.pop();
    const box = newBox(element, parent, boxes.length, classesOf(element.attribs.class));
    boxes.push(box);
    parent?.children.push(box);
    for (let node = element.lastChild; node; node = node.prev) {
      const text = node.type === "text" ? node.data.trim() : "";
      if (text) {
        box.ownSize += text.includes("  ") ? text.replace(/\s+/g, " ").length : text.length;
        box.pieces++;
        box.sample = text;
        box.startsWithText = true;
      } else if (node.type === "tag" && !SKIPPED.has(node.name)) {
        pending.push(node);
        parents.push(box);
        box.startsWithText = false;
      }
    }
  }
  addUp(boxes);
  return { source, parser, boxes, textOf: (box) => innerText(box.element) };
}

/** A row that an unclosed tag, such as `<font>`, has left inside the row before it. */
function isMisplacedRow({ element, parent }: Box): boolean {
  let around = element.name === "tr" ? parent : undefined;
  for (let steps = 0; around && around.tag !== "table" && steps < 6; steps++, around = around.parent)
    if (around.tag === "tr") return true;
  return false;
}

/** Measures a page, with no recursion. One whose rows have run into each other is read as a browser reads it. */
export function outlineOf(source: Source): Outline {
  const page = measure(source);
  return page.boxes.filter((box) => box.tag === "tr" && isMisplacedRow(box)).length > 1
    ? measure(source, "browser")
    : page;
}

/** The first box in or below `box` that passes a test, among the next `limit`. Hidden parts are passed over. */
export function findIn({ boxes }: Outline, box: Box, test: (inner: Box) => boolean, limit = Infinity): Box | undefined {
  for (let index = box.index; index <= Math.min(box.last, box.index + limit); index++) {
    const inner = boxes[index] as Box;
    if (inner.hidden && inner !== box) index = inner.last;
    else if (test(inner)) return inner;
  }
  return undefined;
}
