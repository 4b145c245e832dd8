import { holdsText, type Slot } from "../parse/outline.ts";
import { isElement, type Match, type Tree, textOf } from "../parse/tree.ts";

// How browsers lay elements out before any style sheet applies (HTML Standard, "Rendering").
const setOf = (names: string): ReadonlySet<string> => new Set(names.split(" "));
const UNSEEN = setOf(
  "audio canvas datalist desc head iframe noembed noframes noscript rp script style template textarea title video",
);
const BLOCKS = setOf(
  "address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup option pre search section summary table text tr ul xmp",
);
const KEEPS_SPACE = setOf("listing plaintext pre script style textarea xmp");

const SPACES = /[\t\n\f\r ]{2,}|[\t\n\f\r]/g;
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
/** U+F0C1 is the chain in an icon font. */
const PERMALINK_SIGN = /^[\s¶#§🔗⚓\u200B\uF0C1]+$/u;

const attributesOf = (tree: Tree, { start, end }: Slot): string => tree.markup.slice(start, end);

function isHidden(tree: Tree, slot: Slot): boolean {
  // The markup rules most elements out, before a node is made for them.
  if (slot.end - slot.start < 8 || !/hidden|none/i.test(attributesOf(tree, slot))) return false;
  const { hidden, style = "" } = tree.element(slot).attribs;
  return (hidden !== undefined && hidden !== "until-found") || HIDING_STYLE.test(style);
}

/** A link from a heading to itself, which style sheets show only under the pointer. */
function isPermalink(tree: Tree, slot: Slot): boolean {
  if (slot.tag?.name !== "a" || !attributesOf(tree, slot).includes("#") || tree.lastIn(slot) > slot.index + 4)
    return false;
  const inHeading = [slot.parent, slot.parent?.parent].some((above) =>
    /^(?:h\d|dt|caption)$/.test(above?.tag?.name ?? ""),
  );
  return inHeading && PERMALINK_SIGN.test(textOf(tree, tree.element(slot)));
}

/** Joins words and the breaks between them. Of several breaks in a row, only the widest is written. */
class Lines {
  text = "";
  #newlines = 0;
  #gap = "";
  #atLineStart = true;

  breakBy(newlines: number): void {
    this.#newlines = Math.max(this.#newlines, newlines);
  }

  /** Adds text in which runs of white space count as one space. */
  flow(written: string): void {
    const text = written.replace(SPACES, " ");
    const [before, after] = [text.startsWith(" "), text.endsWith(" ")];
    if (before) this.#gap = " ";
    if (text !== " ") this.add(text.slice(before ? 1 : 0, after ? -1 : undefined));
    if (after) this.#gap = " ";
  }

  /** Adds a tab or a line feed, which takes the place of the spaces around it. */
  separate(by: string): void {
    this.#gap = "";
    this.add(by);
    this.#atLineStart = true;
  }

  add(text: string): void {
    if (text === "") return;
    this.text += (this.#newlines > 0 ? "\n".repeat(this.#newlines) : this.#atLineStart ? "" : this.#gap) + text;
    this.#newlines = 0;
    this.#gap = "";
    this.#atLineStart = false;
  }
}

function isPreformatted(slot: Slot): boolean {
  // Highlighters wrap code in a few elements at most, and a bound keeps deep pages linear.
  for (let at: Slot | undefined = slot; at?.tag && at.depth > slot.depth - 8; at = at.parent) {
    if (KEEPS_SPACE.has(at.tag.name)) return true;
  }
  return false;
}

/** A line feed straight after `<pre>` is only there to lay the source out. */
function preformatted(tree: Tree, slot: Slot): string {
  const { index, tag } = slot.parent as Slot;
  return tag?.name === "pre" && slot.index === index + 1 ? tree.data(slot).replace(/^\n/, "") : tree.data(slot);
}

/**
 * An HTML element's text as a reader sees it, trimmed. The element itself is read even if it is one that no reader sees,
 * such as a script. `prefixOf` may put text before an inline element's own, or leave any element out by giving `null`.
 */
export function innerTextOf(tree: Tree, match: Match, prefixOf?: (slot: Slot) => string | null): string {
  if (tree.xml || !isElement(match)) return textOf(tree, match).trim();
  const root = tree.slotOf(match);
  const lines = new Lines();
  /** The open blocks, each with the line feeds that follow it. */
  const blocks: [slot: Slot, newlines: number][] = [];
  let keepsSpaceTo = isPreformatted(root) ? Infinity : -1;
  let previousCell: Slot | undefined;
  for (let index = root.index + 1, last = tree.lastIn(root); index <= last; index++) {
    const slot = tree.at(index) as Slot;
    const name = slot.tag?.name;
    const prefix = name && prefixOf ? prefixOf(slot) : "";
    if (name === undefined) {
      if (holdsText(slot)) index <= keepsSpaceTo ? lines.add(preformatted(tree, slot)) : lines.flow(tree.data(slot));
    } else if (prefix === null || UNSEEN.has(name) || isHidden(tree, slot) || isPermalink(tree, slot))
      index = slot.last;
    else if (name === "br") lines.separate("\n");
    else if (name === "td" || name === "th") {
      if (previousCell && previousCell.index > (slot.parent as Slot).index) lines.separate("\t");
      previousCell = slot;
    } else if (name === "p" || BLOCKS.has(name)) {
      const newlines = name === "p" ? 2 : 1;
      lines.breakBy(newlines);
      blocks.push([slot, newlines]);
      if (KEEPS_SPACE.has(name)) keepsSpaceTo = Math.max(keepsSpaceTo, slot.last);
    } else lines.add(prefix);
    while (blocks.at(-1)?.[0].last === index) lines.breakBy(blocks.pop()?.[1] ?? 0);
  }
  return lines.text.trim();
}
