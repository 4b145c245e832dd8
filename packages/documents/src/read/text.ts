import { decode } from "@crawl/html";
import { frontMatterOf, withPlainLineEnds } from "../blocks.ts";
import type { DocumentSource } from "./types.ts";

/** This many paragraphs are converted at once, which keeps the longest file within the limits for one page. */
const PARAGRAPHS = 5000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a reader sees none of them, and a terminal would obey them
export const withoutControls = (text: string): string => text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, "");

const textOf = (source: DocumentSource): string => withoutControls(withPlainLineEnds(decode(source)));

/** Plain text keeps its lines, and what would be taken for markup is escaped, as in a page that shows such text. */
export async function plainText(source: DocumentSource): Promise<string> {
  const { toMarkdown } = await import("@crawl/html/markdown");
  const paragraphs = textOf(source)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .split(/\n\s*\n/);
  const written: string[] = [];
  for (let start = 0; start < paragraphs.length; start += PARAGRAPHS) {
    const html = paragraphs
      .slice(start, start + PARAGRAPHS)
      .map((text) => `<p style="white-space:pre-wrap">${text}</p>`);
    written.push(toMarkdown({ body: `<body>${html.join("")}` }, { content: "body" }));
  }
  return written.filter(Boolean).join("\n\n");
}

/** A Markdown file is given as it is, but for its front matter, which may hold its title. */
export function markdownFile(source: DocumentSource): { title: string | undefined; markdown: string } {
  const text = textOf(source);
  const frontMatter = frontMatterOf(text);
  const title = /^title:[ \t]*(["']?)(?![|>\s])(.+?)\1[ \t]*$/m.exec(frontMatter)?.[2];
  return {
    title,
    markdown: text
      .slice(frontMatter.length)
      .replace(/^\s*\n/, "")
      .trimEnd(),
  };
}
