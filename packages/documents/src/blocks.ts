import type MarkdownIt from "markdown-it";
import lazy from "#lazy";

type Token = ReturnType<MarkdownIt["parse"]>[number];

export type Kind = "heading" | "prose" | "code" | "table" | "list" | "quote" | "rule";

/** A block of Markdown that is inside no other. */
export interface Block {
  kind: Kind;
  /** As it is written, with no blank line at either end. */
  text: string;
  /** For a list, the line of the block at which each item starts. */
  items: number[];
  /** For a heading: its level, its inline Markdown, and how many headings, nested ones too, come before it. */
  heading?: { level: number; content: string; index: number };
}

const KINDS: Readonly<Record<string, Kind>> = {
  heading_open: "heading",
  fence: "code",
  code_block: "code",
  table_open: "table",
  bullet_list_open: "list",
  ordered_list_open: "list",
  blockquote_open: "quote",
  hr: "rule",
};

let loaded: MarkdownIt | undefined;

function parser(): MarkdownIt {
  // With no rule for them, link definitions are paragraphs, so every line belongs to a block.
  loaded ??= new (lazy.markdownIt())({ html: true }).disable("reference");
  return loaded;
}

/** Takes the parser's tokens, and keeps only those that `blocksOf` reads: a large sheet has millions of others. */
class FewTokens extends Array<Token> {
  override push(token: Token): number {
    const isKept =
      token.level === 0 ||
      token.type === "heading_open" ||
      (token.level === 1 && (token.type === "inline" || token.type === "list_item_open"));
    return isKept && token.nesting >= 0 ? super.push(token) : this.length;
  }
}

/** The top-level blocks of Markdown whose lines end in `\n`. */
export function blocksOf(markdown: string): Block[] {
  const tokens = new FewTokens();
  parser().block.parse(markdown, parser(), {}, tokens);
  const lines = markdown.split("\n");
  const blocks: Block[] = [];
  let headings = 0;
  let blockStart = 0;
  for (const { type, level, map, tag, content } of tokens) {
    const last = blocks.at(-1);
    const [start = 0, end = 0] = map ?? [];
    if (level === 0) {
      const text = lines.slice(start, end).join("\n").trimEnd();
      const heading = type === "heading_open" ? { level: Number(tag[1]), content: "", index: headings } : undefined;
      blocks.push({ kind: KINDS[type] ?? "prose", text, items: [], heading });
      blockStart = start;
    } else if (type === "list_item_open") last?.items.push(start - blockStart);
    else if (last?.heading) last.heading.content = content;
    if (type === "heading_open") headings++;
  }
  return blocks.filter(({ text }) => text !== "");
}

/** The words of inline Markdown, without its markup. */
export function wordsOf(inline: string): string {
  const words = (parser().parseInline(inline, {})[0]?.children ?? []).map(({ type, content }) => {
    if (type.endsWith("break")) return " ";
    return type === "text" || type === "code_inline" ? content : "";
  });
  return words.join("").replace(/\s+/g, " ").trim();
}

export const withPlainLineEnds = (text: string): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

/** YAML between two lines of dashes at the top of a file. Markdown itself would read it as a rule and a heading. */
export const frontMatterOf = (markdown: string): string =>
  /^---[ \t]*\n(?=[\w"'-]+[ \t]*:)[\s\S]*?\n---[ \t]*(?=\n|$)/.exec(markdown)?.[0] ?? "";
