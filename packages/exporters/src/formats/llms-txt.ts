// The convention of llmstxt.org: a title, a summary, and lists of links under second-level headings.

import { unescape as percentDecode } from "node:querystring";
import { addressIn, escaped, inOrder, type Page, readPages } from "./page-list.ts";
import type { Format } from "./source.ts";

const LONGEST_NOTE = 200;
const TOP = "Pages";

/** The first sentence of a page's first paragraph of prose, without markup. */
function openingOf(markdown: string): string {
  const start = markdown.slice(0, 3000).replace(/^ *(```|~~~)[\s\S]*?(?:^ *\1|(?![\s\S]))/gm, "");
  for (const block of start.split("\n\n").filter((text) => /^[\p{L}`]/u.test(text))) {
    const words = block.replace(/!?\[([^\][]*)\]\(\S*?\)/g, "$1").replace(/\\(\W|_)|[*`]/g, "$1");
    const sentence = /^[\s\S]{20,}?(?:[.!?](?=\s+\P{Ll}|$)|。)/u.exec(words)?.[0];
    if (sentence) return sentence;
  }
  return "";
}

function shortened(note: string): string {
  const characters = [...note];
  return characters.length > LONGEST_NOTE
    ? `${characters
        .slice(0, LONGEST_NOTE)
        .join("")
        .replace(/\s+\S*$/, "")}…`
    : note;
}

/** The longest folder that all the addresses are in, or nothing if they are on several hosts. */
function sharedFolderOf(urls: readonly string[]): string {
  let shared = urls[0]?.replace(/[^/]*(?:[?#].*)?$/, "") ?? "";
  for (const url of urls) while (!url.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, "");
  return /^\w+:\/*$/.test(shared) ? "" : shared;
}

/** An index of the pages, with a section for each folder at the top of the site. */
export const llmsTxt = (): Format =>
  async function* (source, { warn }) {
    const all = new Map<string, Page>();
    const openings = new Map<Page, string>();
    for await (const [page, markdown] of readPages(source, all))
      if (typeof markdown === "string" && !openings.get(page)) openings.set(page, structuredClone(openingOf(markdown)));
    const pages = inOrder(all.values()).filter(({ url }) => URL.canParse(url));
    if (all.has("")) warn('Items with no "url" are left out.');
    const shared = sharedFolderOf(pages.map(({ url }) => url));
    const sections = new Map<string, Page[]>([[TOP, []]]);
    for (const page of pages) {
      const folder = shared ? /^([^/?#]+)\//.exec(page.url.slice(shared.length))?.[1] : new URL(page.url).host;
      const name = (folder && escaped(percentDecode(folder))) || TOP;
      if (!sections.has(name)) sections.set(name, []);
      sections.get(name)?.push(page);
    }
    const [home] = pages;
    const isHome = home?.fingerprint && sections.get(TOP)?.[0] === home;
    const summary = isHome ? home.description || openings.get(home) : "";
    yield `# ${escaped((isHome && home.title) || URL.parse(home?.url ?? "")?.host || "") || TOP}\n`;
    if (summary) yield `\n> ${escaped(shortened(summary)).replace(/^(?:\d+(?=[.)])|(?=[-+#>]))/, "$&\\")}\n`;
    for (const [name, members] of sections) {
      if (members.length > 0) yield `\n## ${name}\n\n`;
      for (const page of members) {
        // Many sites give every page the home page's description.
        const isOwn = page === home || page.description !== home?.description;
        const note = escaped(shortened((isOwn && page.description) || openings.get(page) || ""));
        yield `- [${escaped(page.title) || escaped(page.url)}](${addressIn(page.url)})${note && `: ${note}`}\n`;
      }
    }
  };
