import type { Parser, Source } from "../parse/source.ts";
import type { Selection } from "../select/select.ts";

/** One value to take from each page. */
export interface Field {
  /**
   * CSS; XPath if it starts with `/`, `./` or `(`; `jsonld:TYPE.PATH`; `microdata:TYPE.PATH`; or `meta:NAME`. It may end in
   * conversions: `::number`, `::currency`, `::date`, `::url`, `::file`, `::html`, `::markdown`, `::json(PATH)` and your own.
   */
  selector: string;
  /** Takes every match, as an array. Default: false. */
  all?: boolean;
}

/** What a field gives. Only JSON gives booleans and objects. */
export type FieldValue = string | number | boolean | null | FieldValue[] | { [key: string]: FieldValue };

/** What a conversion is told about the text that it is given. */
export interface ConversionContext {
  /** The page's URL. */
  readonly url: string | undefined;
  /** The nearest `lang` around the match, or else the page's language. */
  readonly language: string | undefined;
  /** What the selector has in brackets after the name, without quotes around it: "2" in `::round(2)`. */
  readonly argument: string | undefined;
  /** The matched element, or the one that holds the matched attribute or text. Structured data has none. */
  readonly element: Selection | undefined;
}

/**
 * Turns a field's text into its value. The text is what the field would give without this conversion, written as JSON if
 * that is no string. Returning `undefined` or throwing gives `null` and a warning.
 *
 * ```ts
 * const shout: Conversion = (text) => text.toUpperCase();
 * compileFields({ name: { selector: "h1::shout" } }, { conversions: { shout } });
 * ```
 */
export type Conversion = (text: string, context: ConversionContext) => FieldValue | undefined;

/** How fields are read. */
export interface FieldsOptions {
  /** A selector for rows: the reader gives a record for each match, and fields look inside it. Default: none. */
  each?: string;
  /** Default: `"browser"` for a selector that names `tbody`, or else the source's. */
  parser?: Parser;
  /** More conversions, by the name that a selector writes after `::`. Default: only the built-in ones. */
  conversions?: Record<string, Conversion>;
  /**
   * Is called for each field's first value that could not be converted, and for the first damaged JSON-LD block, which has
   * no `field`. Default: `process.emitWarning`.
   */
  onWarning?: (warning: { url: string | undefined; field: string | undefined; message: string }) => void;
  /** Whether `onWarning` hears of each field once for every page, and not only for the first. Default: false. */
  warnForEachPage?: boolean;
}

/** Reads a page. */
export interface FieldsReader<Result> {
  (source: Source): Result;
  /** The names of the fields that end in `::file`. Their values are absolute URLs. */
  readonly files: readonly string[];
}

type TextConversion = "currency" | "date" | "url" | "file" | "markdown";

/** What follows the last `::` of a selector, or `undefined` if it has none. */
type Ending<Selector> = Selector extends `${string}::${infer Rest}`
  ? Rest extends `${string}::${string}`
    ? Ending<Rest>
    : Rest
  : undefined;

type Axis =
  | `${"ancestor" | "descendant"}${"" | "-or-self"}`
  | `${"following" | "preceding"}${"" | "-sibling"}`
  | "attribute"
  | "child"
  | "parent"
  | "self";

/** Whether the last `::` of a selector belongs to an XPath axis, as in `//dt/following-sibling::dd`. */
type EndsInAxis<Selector> = Selector extends `${string}${"/" | "[" | "("}${Axis}::${Ending<Selector> & string}`
  ? true
  : false;

/**
 * The type of one value of a selector that is written out. JSON, structured data, a plugin's conversion and a selector
 * that is only known at run time may give any `FieldValue`.
 *
 * ```ts
 * type Price = ValueOf<".price::number">; // number | null
 * ```
 */
export type ValueOf<Selector extends string> = string extends Selector
  ? FieldValue
  : Selector extends unknown
    ? EndsInAxis<Selector> extends true
      ? string | null
      : Ending<Selector> extends "number" | "number()"
        ? number | null
        : Ending<Selector> extends `${TextConversion}${"" | "()"}`
          ? string | null
          : Selector extends `${"jsonld" | "microdata"}:${string}` | `${string}::json${string}`
            ? FieldValue
            : Ending<Selector> extends undefined | `${"text" | "html"}${"" | "()"}` | `attr(${string})`
              ? string | null
              : FieldValue
    : never;

/** The types, besides text, that a literal selector's conversion can give. */
export type Converted<Selector> = Selector extends `${string}::number`
  ? number | (number | null)[]
  : Selector extends `${string}::${"currency" | "date" | "url" | "file"}`
    ? (string | null)[]
    : Selector extends `${"jsonld" | "microdata"}:${string}` | `${string}::json${string}`
      ? FieldValue
      : never;
