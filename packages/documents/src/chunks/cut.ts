import { type Block, blocksOf } from "../blocks.ts";
import { addCode, addTable } from "./framed.ts";
import { Parts } from "./parts.ts";
import { addProse } from "./prose.ts";

/** Each level of lists and quotes is parsed again, so deeper ones are cut as plain text. */
const DEEPEST = 12;
/** Quotes are not kept where their marks would leave less room than this. */
const LEAST_ROOM = 12;
const MARKER = /^ {0,3}(?:[-+*]|\d{1,9}[.)])(?: {1,4}(?! )|[ \t]?)/;

/** An item that is too long gives its blocks one after another. Their indent goes, since it would read as code. */
function addItem(parts: Parts, item: string, glue: string, depth: number): void {
  const marker = MARKER.exec(item)?.[0] ?? "";
  const indent = new RegExp(`^(?: {1,${marker.length + Number(!/\s$/.test(marker))}}|\\t)`, "gm");
  const blocks = blocksOf(item.slice(marker.length).replace(/\n.*/gs, (rest) => rest.replace(indent, "")));
  if (blocks[0]?.kind === "prose") addProse(parts, marker + blocks.shift()?.text, glue);
  else if (/\d/.test(marker)) addProse(parts, marker.trim(), "\n\n", false);
  for (const block of blocks) addBlock(parts, block, depth + 1);
}

function addList(parts: Parts, { text, items }: Block, depth: number): void {
  const lines = text.split("\n");
  let glue = "\n\n";
  for (const [nth, start] of items.entries()) {
    const written = lines.slice(start, items[nth + 1]).join("\n");
    const item = written.trimEnd();
    const isWhole = parts.addWhole(item, glue);
    if (!isWhole) addItem(parts, item, glue, depth);
    glue = isWhole && !written.endsWith("\n") ? "\n" : "\n\n";
  }
}

function addQuote(parts: Parts, text: string, depth: number): void {
  const blocks = blocksOf(text.replace(/^ {0,3}> ?/gm, ""));
  const margin = parts.margin + 2;
  if (parts.size - margin < LEAST_ROOM) {
    for (const block of blocks) addBlock(parts, block, depth + 1);
    return;
  }
  if (parts.hasBody) parts.close();
  const inner = new Parts(parts.size, margin, parts.roomAfter("\n\n"));
  for (const block of blocks) addBlock(inner, block, depth + 1);
  inner.close();
  for (const [nth, part] of inner.done.entries()) {
    const quoted = part.replace(/(^|\n)(?=(.?))/gs, (_, start, next) => `${start}>${next === "\n" ? "" : " "}`);
    if (nth === 0 && parts.add(quoted, "\n\n")) continue;
    parts.close();
    parts.add(quoted, "\n\n");
  }
}

/** Adds a block, whole if it can be, or else in pieces that are each valid Markdown. */
export function addBlock(parts: Parts, block: Block, depth = 0): void {
  const { kind, text } = block;
  if (kind === "rule") {
    // Where a part ends, a rule has nothing left to divide.
    if (!parts.isFresh) parts.add(text, "\n\n", false);
    return;
  }
  if (parts.addWhole(text, "\n\n", kind !== "heading")) return;
  if (parts.lengthOf(text) <= parts.size && (kind === "heading" || kind === "code" || kind === "table")) {
    parts.close();
    parts.add(text, "\n\n", kind !== "heading");
  } else if (kind === "code") addCode(parts, text);
  else if (kind === "table") addTable(parts, text);
  else if (kind === "list" && depth < DEEPEST) addList(parts, block, depth);
  else if (kind === "quote" && depth < DEEPEST) addQuote(parts, text, depth);
  else addProse(parts, text, "\n\n");
}
