import { createHash } from "node:crypto";
import { type Block, blocksOf, frontMatterOf, withPlainLineEnds, wordsOf } from "../blocks.ts";
import { addBlock } from "./cut.ts";
import { Parts } from "./parts.ts";

export interface ChunkOptions {
  /** The most characters in a chunk's `markdown`. At least 20. */
  size: number;
  /** The page's address. It keeps the ids of different pages apart. Default: none. */
  url?: string;
  /** Each heading's id in the page, in order, as `toMarkdown` gives them to `onHeading`. Default: none. */
  anchors?: readonly (string | null)[];
}

export interface Chunk {
  /** A UUID that depends on the URL, the section and the chunk's place in that section, and not on its text. */
  id: string;
  /** The headings that it is under, outermost first. */
  headings: string[];
  /** The id of the last of those headings, or `null` if it has none. */
  anchor: string | null;
  markdown: string;
}

interface Section extends Pick<Chunk, "headings" | "anchor"> {
  blocks: Block[];
}

const LEAST_SIZE = 20;
/** Every chunk of a section repeats its headings, so one that is a whole paragraph is shortened there. */
const LONGEST_HEADING = 400;

const isBody = ({ kind }: Block): boolean => kind !== "heading" && kind !== "rule";

/** A heading with nothing under it joins the section after it. */
function sectionsOf(blocks: readonly Block[], anchors: readonly (string | null)[]): Section[] {
  const sections: Section[] = [{ headings: [], anchor: null, blocks: [] }];
  let trail: { level: number; words: string }[] = [];
  let hasBody = false;
  for (const block of blocks) {
    if (block.heading) {
      const { level, content, index } = block.heading;
      const words = [...wordsOf(content)].slice(0, LONGEST_HEADING).join("");
      trail = [...trail.filter((outer) => outer.level < level), { level, words }];
      const headings = trail.map((each) => each.words).filter(Boolean);
      sections.push({ headings, anchor: anchors[index] ?? null, blocks: (!hasBody && sections.pop()?.blocks) || [] });
      hasBody = false;
    }
    sections.at(-1)?.blocks.push(block);
    hasBody ||= isBody(block);
  }
  return sections;
}

function cut(blocks: readonly Block[], size: number): string[] {
  const parts = new Parts(size);
  for (const block of blocks) addBlock(parts, block);
  parts.close();
  return parts.done;
}

/**
 * Appends headings to a part. If that is too long, the part is split in two, and its end goes with the headings.
 * Returns nothing if it cannot be split.
 */
function withHeadings(part: string, headings: string, size: number): string[] | undefined {
  const room = size - headings.length - 2;
  if (part.length <= room) return [`${part}\n\n${headings}`];
  const blocks = blocksOf(part);
  const last = blocks.pop() as Block;
  if (last.text.length > room && (!["prose", "list"].includes(last.kind) || room < LEAST_SIZE / 2)) return undefined;
  const pieces = last.text.length > room ? cut([last], room) : [last.text];
  const end = pieces.pop() as string;
  const start = part.slice(0, part.lastIndexOf(end)).trimEnd();
  return part.endsWith(end) && blocksOf(start).some(isBody) ? [start, `${end}\n\n${headings}`] : undefined;
}

/** RFC 9562's version 8. Some vector stores take no other kind of id than a UUID. */
function uuidOf(names: unknown[]): string {
  const hex = createHash("sha256").update(JSON.stringify(names)).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

/**
 * Cuts Markdown into chunks for a search index: at headings, then between blocks, then between sentences. A code block
 * or a table is cut only if it is too long by itself, and each part then has its fences or its header.
 *
 * ```ts
 * for (const { id, headings, markdown } of chunkMarkdown(text, { size: 1500, url })) await index.upsert(id, markdown);
 * ```
 */
export function chunkMarkdown(markdown: string, { size, url = "", anchors = [] }: ChunkOptions): Chunk[] {
  if (!Number.isInteger(size) || size < LEAST_SIZE)
    throw new RangeError(`A chunk's size must be a whole number of characters, ${LEAST_SIZE} or more, not ${size}.`);
  const text = withPlainLineEnds(markdown);
  const frontMatter = frontMatterOf(text);
  const blocks = blocksOf(text.slice(frontMatter.length));
  if (frontMatter) blocks.unshift({ kind: "prose", text: frontMatter, items: [] });

  const chunks: Omit<Chunk, "id">[] = [];
  for (const { headings, anchor, blocks: own } of sectionsOf(blocks, anchors)) {
    const parts = cut(own, size);
    // Headings are left by themselves at the end of a page, or above a code block or table that fills a chunk.
    const [first, before] = [parts[0], chunks.at(-1)];
    const joined = first && before && !blocksOf(first).some(isBody) && withHeadings(before.markdown, first, size);
    if (joined) {
      chunks.splice(-1, 1, ...joined.map((part) => ({ ...before, markdown: part })));
      parts.shift();
    } else if (parts.length > 1 && repeatsHeadings(first as string, headings)) parts.shift();
    for (const part of parts) chunks.push({ headings, anchor, markdown: part });
  }
  const counts = new Map<string, number>();
  return chunks.map((chunk) => {
    const section = JSON.stringify(chunk.anchor ?? chunk.headings);
    const nth = counts.get(section) ?? 0;
    counts.set(section, nth + 1);
    // A substring would keep the whole text in memory, and a copy does not.
    return { id: uuidOf([url, section, nth]), ...structuredClone(chunk) };
  });
}

/** Whether a part is only headings that the next chunk lists in its `headings` anyway. */
function repeatsHeadings(part: string, headings: readonly string[]): boolean {
  return blocksOf(part).every(
    ({ kind, heading }) => kind === "rule" || headings.includes(wordsOf(heading?.content ?? "")),
  );
}
