import { fingerprintOf, folderAddressOf } from "../pages.ts";
import { batchesOf, recordOf, type Source } from "./source.ts";

/** The items of one address: a page, or its chunks or rows. */
export interface Page {
  url: string;
  title: string;
  description: string;
  /** A digest of its text, if its address is like `/guide/` or `/guide/index.html`. Equal ones show that those are one page. */
  fingerprint: string;
}

const textIn = (value: unknown): string => (typeof value === "string" ? value : "");

/** Crawled text as one line of Markdown that has no markup. */
export const escaped = (text: string): string =>
  text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/[\\`*[\]<~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|#$/gu, "\\$&");

/** A URL as the target of a Markdown link. */
export const addressIn = (url: string): string =>
  url.replace(/[\s<>()\\\p{Cc}]/gu, (sign) => Buffer.from(sign).toString("hex").toUpperCase().replace(/../g, "%$&"));

/** A key to sort addresses by. A folder comes before what is in it, and `page-2` before `page-10`. It depends on no locale. */
function sortKeyOf(url: string): string {
  const address = folderAddressOf(url) ?? url;
  const place = address.replace(/\d{1,12}/g, (digits) => digits.padStart(12, "0")).replaceAll("/", "\x01");
  return `${place}\0${url}`;
}

/** Gathers the items into `pages`, and gives each one's Markdown as it is met. */
export async function* readPages(
  source: Source,
  pages: Map<string, Page>,
): AsyncGenerator<[page: Page, markdown: unknown]> {
  for await (const items of batchesOf(source)) {
    for (const item of items.map(recordOf)) {
      if (item.change === "gone") continue;
      const url = textIn(item.url);
      const title = textIn(item.title) || textIn(item.heading) || textIn(item.name);
      const page = pages.get(url) ?? { url, title, description: textIn(item.description), fingerprint: "" };
      pages.set(url, page);
      const address = folderAddressOf(url);
      if (address) page.fingerprint = fingerprintOf(`${page.fingerprint} ${title} ${item.markdown}`, address);
      yield [page, item.markdown];
    }
  }
}

/** The pages in the order of their addresses, with one of `/guide/` and `/guide/index.html` if they are the same. */
export function inOrder(pages: Iterable<Page>): Page[] {
  const seen = new Set<string>();
  return Array.from(pages, (page) => [sortKeyOf(page.url), page] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, page]) => page)
    .filter(({ url, fingerprint }) => {
      const twins = `${folderAddressOf(url) ?? url} ${fingerprint}`;
      return !seen.has(twins) && seen.add(twins);
    });
}
