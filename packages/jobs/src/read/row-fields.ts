import { compileFields, type Field, type FieldsOptions, type Source } from "@crawl/html";
import type { Row } from "./spec.ts";

const isFilled = (value: unknown): boolean => value !== null && !(Array.isArray(value) && value.length === 0);

/**
 * Reads fields for rows that were found with no selector. `each` is a selector for those rows. A field that matches in
 * any row is read in each of them. Any other is read from the page, and is the same in every row.
 */
export function fieldsOfRows(
  source: Source,
  fields: Record<string, Field>,
  { each, count, ofPage }: { each: string | undefined; count: number; ofPage: Row },
  options: Omit<FieldsOptions, "each">,
): Row[] {
  const ofRows = each === undefined ? [] : compileFields(fields, { ...options, each })(source);
  const inside = Object.keys(fields).filter((name) => ofRows.some((row) => isFilled(row[name])));
  const isAligned = ofRows.length === count;
  for (const field of isAligned ? [] : inside) {
    const message = `${field} cannot be matched with the rows of ${source.url}, so it gives null. Use --each instead of --extract`;
    options.onWarning?.({ url: source.url, field, message });
  }
  return Array.from({ length: count }, (_, at) => ({
    ...structuredClone(ofPage),
    ...Object.fromEntries(inside.map((name) => [name, isAligned ? (ofRows[at]?.[name] ?? null) : null])),
  }));
}
