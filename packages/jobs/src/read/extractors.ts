import { compileFields, type Field, type FieldsOptions, isHtml, type Source } from "@crawl/html";
import { fromOption } from "../errors.ts";
import { fieldsOfRows } from "./row-fields.ts";
import type { ItemSpec, Row } from "./spec.ts";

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
