import { separated } from "./words.ts";

export type Item = Record<string, unknown>;

/** Keys that say where and how an item was found, and not what it says. */
const NOT_TEXT = ["url", "id", "anchor", "canonical", "language", "lastmod", "referrer", "change", "before", "movedTo"];

const textIn = (value: unknown): string => (typeof value === "string" ? value : "");

/** Takes out link targets, and the marks that would clutter a snippet. Link text stays, since people search for it. */
const withoutMarkup = (markdown: string): string =>
  markdown
    .replace(/!?\[((?:[^[\]\\]|\\.){0,500})\]\((?:[^()\s\\]|\\.|\([^()\s]*\)){0,2000}(?: "[^"\n]{0,500}")?\)/g, "$1")
    .replace(/^(?:#{1,6} |```.*|[|:-][ |:-]{2,}$)/gm, "")
    .replace(/\\([!-/:-@[-`{-~])|`+|\*+(?=\S)|(?<=\S)\*+/g, "$1");

/** The headings that lead to a chunk; or a page's main heading. */
export const trailOf = ({ headings, heading }: Item): string[] =>
  (Array.isArray(headings) ? headings : [heading]).map(textIn).filter(Boolean);

/** An item's text for the index's three columns. Without `markdown`, its other texts are its body. */
export function entryOf(item: Item): [title: string, headings: string, body: string] {
  const { title, headings: _, heading: __, markdown, ...rest } = item;
  const others = Object.entries(rest).flatMap(([key, value]) => (NOT_TEXT.includes(key) ? [] : value));
  const body = [withoutMarkup(textIn(markdown)), ...others.map(textIn)].filter(Boolean).join("\n");
  return [separated(textIn(title)), separated(trailOf(item).join("\n")), separated(body)];
}
