// Shared by the outputs that hold pages' text: the Markdown folder, the single Markdown file and llms.txt.

import { createHash } from "node:crypto";

type Item = Record<string, unknown>;

const INDEX_FILE = /^([^?#]*\/)(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp)$/i;
/** The keys that tell how a page was found, rather than what it says. */
const INCIDENTAL = ["url", "status", "noindex", "lastmod", "depth", "referrer", "change"];
const INCIDENTAL_LINE = new RegExp(`^(?:${INCIDENTAL.join("|")}): .*\\n`, "gm");

export const isGone = (item: Item): boolean =>
  item.change === "gone" && Object.keys(item).every((key) => ["url", "change", "movedTo"].includes(key));

const isBlank = (value: unknown): boolean => value === null || (typeof value === "string" && value.trim() === "");

/** Whether it is the item of a file with no text, such as an image. It has an empty `markdown`, and says nothing else. */
export const saysNothing = (item: Item): boolean =>
  isBlank(item.markdown) && Object.entries(item).every(([key, value]) => INCIDENTAL.includes(key) || isBlank(value));

export const noTextWarning = (urls: readonly string[]): string =>
  `Pages with no text (${urls.length}) are left out, such as ${urls[0]}.`;

/** `/guide/` for both `/guide/` and `/guide/index.html`, which are often one page; nothing for any other address. */
export const folderAddressOf = (url: string): string | undefined =>
  /^[^?#]*\/$/.test(url) ? url : INDEX_FILE.exec(url)?.[1];

/**
 * A digest that shows whether `/guide/` and `/guide/index.html` have the same text. It ignores what is bound to differ:
 * how each was found, in the front matter, and which of the two addresses their links use.
 */
export function fingerprintOf(text: string, folderAddress: string): string {
  const [first, ...afterLinks] = text
    .replace(/^---\n[\s\S]*?\n---\n/, (frontMatter) => frontMatter.replace(INCIDENTAL_LINE, ""))
    .split(folderAddress);
  const plain = [first, ...afterLinks.map((rest) => rest.replace(/^(?:index|default)\.\w+/i, ""))];
  return createHash("sha256").update(plain.join("\0")).digest("base64");
}
