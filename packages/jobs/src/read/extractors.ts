import type { Article, Product } from "@crawl/extract";
import { compileFields, type Field, type FieldsOptions, isHtml, type Source } from "@crawl/html";
import { fromOption, optionError } from "../errors.ts";
import type { Row } from "./reader.ts";
import { fieldsOfRows } from "./row-fields.ts";
import type { ItemSpec } from "./spec.ts";

/** The item, apart from its `url`, of each kind of extraction that needs no selectors. */
export interface Extracted {
  product: Product;
  article: Article;
  rows: Row;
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
export function checkExtractor({ extract, each, markdown }: ItemSpec): void {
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

/** Reads a page's product, article or rows, and puts the fields over them. */
export async function extractingReader(
  { extract, field = [], markdown, content, exclude }: ItemSpec,
  options: Omit<FieldsOptions, "each">,
): Promise<(source: Source) => Row[]> {
  const [{ extractArticle, extractProduct, extractRows, suggestSelectors }, { toMarkdown }] = await Promise.all([
    import("@crawl/extract"),
    import("@crawl/html/markdown"),
  ]);
  const fields: Record<string, Field> = Object.fromEntries(field);
  const readFields = fromOption("--field", () => compileFields(fields, options));
  fromOption("--content", () => toMarkdown({ body: "" }, { content }));
  fromOption("--exclude", () => toMarkdown({ body: "" }, { exclude }));
  const onWarning = (warning: { url: string | undefined; message: string }) =>
    options.onWarning?.({ ...warning, field: undefined });

  function extracted(source: Source): Row[] {
    // A page in hand has no type, and may have text before its first tag.
    if (extract === "rows") return !source.headers || isHtml(source) ? extractRows(source) : [];
    if (extract === "article") {
      const article = extractArticle(source, { content, exclude, onWarning });
      return article ? [{ ...article }] : [];
    }
    const product = extractProduct(source, { onWarning });
    if (!product) return [];
    return [markdown ? { ...product, markdown: toMarkdown(source, { content, exclude }) } : { ...product }];
  }
  return (source) => {
    const items = extracted(source);
    if (items.length === 0 || field.length === 0) return items;
    const ofPage = readFields(source);
    if (extract !== "rows") return [{ ...items[0], ...ofPage }];
    const { each } = suggestSelectors(source);
    const values = fieldsOfRows(source, fields, { each, count: items.length, ofPage }, options);
    return items.map((item, at) => ({ ...item, ...values[at] }));
  };
}
