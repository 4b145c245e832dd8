import type { Parser, Source } from "../parse/source.ts";

/** One value to take from each page. */
export interface Field {
  /**
   * CSS; XPath if it starts with `/`, `./` or `(`; or `jsonld:TYPE.PATH`. It may end in conversions: `::number`, `::date`,
   * `::url`, `::file`, `::html`, `::markdown` and `::json(PATH)`.
   */
  selector: string;
  /** Takes every match, as an array. Default: false. */
  all?: boolean;
}

/** What a field gives. Only JSON gives booleans and objects. */
export type FieldValue = string | number | boolean | null | FieldValue[] | { [key: string]: FieldValue };

/** How fields are read. */
export interface FieldsOptions {
  /** A selector for rows: the reader gives a record for each match, and fields look inside it. Default: none. */
  each?: string;
  /** Default: `"browser"` for a selector that names `tbody`, or else the source's. */
  parser?: Parser;
  /**
   * Hears of the first value of each field that could not be converted, and of the first damaged JSON-LD block, which has
   * no `field`. Default: `process.emitWarning`.
   */
  onWarning?: (warning: { url: string | undefined; field: string | undefined; message: string }) => void;
}

/** Reads a page. */
export interface FieldsReader<Result> {
  (source: Source): Result;
  /** The names of the fields that end in `::file`. Their values are absolute URLs. */
  readonly files: readonly string[];
}

/** What selectors that are written out give beyond text. */
export type Converted<Selector> = Selector extends `${string}::number`
  ? number | (number | null)[]
  : Selector extends `${string}::${"date" | "url" | "file"}`
    ? (string | null)[]
    : Selector extends `jsonld:${string}` | `${string}::json${string}`
      ? FieldValue
      : never;
