import type { Article, Product } from "@crawl/extract";
import type { FieldValue } from "@crawl/html";
import { optionError } from "../errors.ts";

/** The item, apart from its `url`, of each kind of extraction that needs no selectors. */
export interface Extracted {
  product: Product;
  article: Article;
  rows: Record<string, FieldValue>;
}

export type Extractor = keyof Extracted;

/** The keys that every item of a kind has. They are needed before the extractors are loaded. */
export const EXTRACTED_KEYS: { [Kind in Extractor]: (keyof Extracted[Kind])[] } = {
  product: [
    "name",
    "price",
    "regularPrice",
    "currency",
    "availability",
    "sku",
    "gtin",
    "brand",
    "image",
    "description",
  ],
  article: ["title", "authors", "published", "modified", "language", "image", "markdown"],
  rows: [],
};

/** Refuses an unknown kind, and the options that do not go with a kind. */
export function checkExtractor({
  extract,
  each,
  markdown,
}: {
  extract?: Extractor;
  each?: string;
  markdown?: boolean;
}): void {
  if (extract === undefined) return;
  if (!Object.hasOwn(EXTRACTED_KEYS, extract))
    throw optionError(`--extract takes product, article or rows, not ${JSON.stringify(extract)}.`);
  if (each !== undefined) throw optionError("--extract finds the items itself, and cannot be used with --each.");
  if (extract === "rows" && markdown)
    throw optionError("--extract rows gives no Markdown, so it cannot be used with --markdown or a folder as output.");
}

/** The warning for a run in which no page gave an item. */
export function nothingExtracted(extract: Extractor, pages: number): string {
  const where = pages === 1 ? "the page" : `any of ${pages} pages`;
  return `--extract found no ${extract} on ${where}. Try --render if scripts build the page, or give selectors with --field.`;
}
