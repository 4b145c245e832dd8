import { compileFields, type FieldsOptions, type FieldValue, type Source } from "@crawl/html";

/** A selector with what it costs: the likelier it is to outlive a change to the page, the less. */
export interface Candidate {
  selector: string;
  cost: number;
}

/** How a field is read. */
export interface Reading extends Pick<FieldsOptions, "each" | "conversions"> {
  all?: boolean;
}

/** What a selector gives in each row of a page, or in the page as its one row. One that is not valid gives no rows. */
export function readColumn(source: Source, selector: string, { all, ...options }: Reading = {}): FieldValue[] {
  try {
    const read = compileFields({ value: { selector, all } }, { ...options, onWarning() {} });
    return [read(source)].flat().map(({ value }) => value ?? null);
  } catch (error) {
    // A page's own tags and keys go into candidates, and may be anything.
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

/** As `readColumn` for several selectors, with one search for the rows. */
export function readColumns(source: Source, selectors: string[], reading: Reading): FieldValue[][] {
  const { all, ...options } = reading;
  try {
    const fields = Object.fromEntries(selectors.map((selector, at) => [at, { selector, all }]));
    const rows = [compileFields(fields, { ...options, onWarning() {} })(source)].flat();
    return selectors.map((_, at) => rows.map((row) => row[at] ?? null));
  } catch {
    return selectors.map((selector) => readColumn(source, selector, reading));
  }
}

export const countRows = (source: Source, each: string): number => readColumn(source, "::attr(id)", { each }).length;

/** The cheapest of each selector, cheapest first. */
export function cheapest(candidates: Candidate[]): Candidate[] {
  const seen = new Set<string>();
  return candidates
    .toSorted((a, b) => a.cost - b.cost || a.selector.length - b.selector.length)
    .filter(({ selector }) => !seen.has(selector) && seen.add(selector));
}

export function isEmpty(value: unknown): boolean {
  return Array.isArray(value) ? value.every(isEmpty) : typeof value === "string" ? value.trim() === "" : value == null;
}

/** A value as text to compare, in which white space does not count. An empty value gives `""`. */
export function keyOf(value: unknown): string {
  if (isEmpty(value)) return "";
  return JSON.stringify(value, (_, part) => (typeof part === "string" ? part.replace(/\s+/g, " ").trim() : part));
}

/** A text's letters and digits, in lower case. */
export const lettersOf = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");

/** Takes `name[]` apart. */
export const parseKey = (key: string): { name: string; all: boolean } => ({
  name: key.replace(/\[\]$/, ""),
  all: key.endsWith("[]"),
});
