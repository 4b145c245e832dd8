import { blocksOf, wordsOf } from "../blocks.ts";
import { converted } from "./converter.ts";
import { withoutLinks } from "./links.ts";
import { markdownFile, plainText } from "./text.ts";
import { type DocumentSource, type DocumentText, extensionOf, fileNameOf, MARKDOWN, TEXT } from "./types.ts";

/** What to do with a body. It is JSON, so that it can be sent to another process. */
export interface Task {
  source: Omit<DocumentSource, "body">;
  type: string;
  links: boolean;
}

/** A title is looked for in this many blocks, since a running header or a badge may come before it. */
const OPENING_BLOCKS = 4;
const OPENING_LENGTH = 5000;
const LONGEST_TITLE = 200;

/** One short line that is no sentence. */
const LIKE_A_TITLE = /^\p{L}.{1,80}[^.,:;]$/u;

/** The highest heading at the start; or else a first line that looks like a title; or else the file's name. */
export function titleOf(markdown: string, source: Task["source"]): string | null {
  const blocks = blocksOf(markdown.slice(0, OPENING_LENGTH));
  const [first] = blocks;
  if (!first) return null;
  const [highest] = blocks
    .slice(0, OPENING_BLOCKS)
    .flatMap(({ heading }) => heading ?? [])
    .sort((a, b) => a.level - b.level);
  const line = first.kind === "prose" ? wordsOf(first.text.replace(/\n.*/s, "")) : "";
  const name = fileNameOf(source);
  const titles = [highest && wordsOf(highest.content), LIKE_A_TITLE.test(line) && line];
  // If several headings share the top level, they name chapters, and a line above them is the better title.
  if (blocks.filter(({ heading }) => heading && heading.level === highest?.level).length > 1) titles.reverse();
  return (
    [...titles, extensionOf(name) && name, line, name].find((title) => title && title.length <= LONGEST_TITLE) || null
  );
}

/** Reads a document of a built-in type, in this process. */
export async function readBuiltIn(
  { source: about, type, links }: Task,
  body: Uint8Array,
): Promise<DocumentText | undefined> {
  const source = { ...about, body };
  if (type === TEXT) {
    const markdown = await plainText(source);
    return { title: titleOf(markdown, about), markdown };
  }
  const { title, markdown } =
    type === MARKDOWN ? markdownFile(source) : { title: undefined, markdown: await converted(source, type) };
  if (markdown === undefined) return undefined;
  return { title: title ?? titleOf(markdown, about), markdown: links ? markdown : withoutLinks(markdown) };
}
