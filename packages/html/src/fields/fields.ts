import { nameOf, type Source } from "../parse/source.ts";
import { convertersWith } from "./conversions.ts";
import { type CompiledField, compileField } from "./field.ts";
import { Page } from "./page.ts";
import type { Converted, Field, FieldsOptions, FieldsReader, FieldValue } from "./types.ts";
import { plain, type Value } from "./value.ts";

type Values = Record<string, FieldValue>;
type NamedField = CompiledField & { name: string; all: boolean };

function readField({ values, all }: NamedField, page: Page, row?: Value): FieldValue {
  const found = values(page, row, all);
  if (all) return found.map(plain) as FieldValue[];
  return found[0] ? (plain(found[0]) as FieldValue) : null;
}

function rowsReader(fields: NamedField[], each: CompiledField, inBrowser: CompiledField): (page: Page) => Values[] {
  return (page) => {
    // A JSON array, too, gives a row for each member.
    const rows = each
      .values(page, undefined, true)
      .flatMap((row): Value[] => ("data" in row ? [row.data].flat().map((data) => ({ ...row, data })) : [row]));
    if (rows.length === 0) return [];
    const columns = fields.map((field) => {
      // A field that names `tbody` needs the same rows in the browser's tree.
      const browserRows =
        field.parser === "browser" && each.parser !== "browser" ? inBrowser.values(page, undefined, true) : [];
      if (!field.readsWholePage(page, rows))
        return (browserRows.length === rows.length ? browserRows : rows).map((row) => readField(field, page, row));
      const value = readField(field, page);
      return rows.map(() => (typeof value === "object" ? structuredClone(value) : value));
    });
    return rows.map((_, row) =>
      Object.fromEntries(fields.map(({ name }, column) => [name, columns[column]?.[row] ?? null])),
    );
  };
}

/**
 * Compiles selectors into a function from a page to a record for each match of `each`. CSS, and XPath that starts with
 * `./`, look inside the match.
 *
 * ```ts
 * const read = compileFields({ name: { selector: "h2" }, price: { selector: ".price::number" } }, { each: ".card" });
 * read(page); // [{ name: "Kettle", price: 12.5 }, { name: "Teapot", price: null }]
 * ```
 */
export function compileFields(
  fields: Record<string, Field>,
  options: FieldsOptions & { each: string },
): FieldsReader<Values[]>;
/** With options but no `each`, it gives one record for a page. */
export function compileFields(
  fields: Record<string, Field>,
  options: FieldsOptions & { each?: undefined },
): FieldsReader<Values>;
/** If `each` is only known at run time, so is whether a page gives one record or many. */
export function compileFields(fields: Record<string, Field>, options: FieldsOptions): FieldsReader<Values | Values[]>;
/**
 * Compiles selectors into a function from a page to a record. An element gives the text that a reader sees, and no match
 * gives `null`, or `[]` with `all`. A bad selector throws here, before any page is read. The result's type follows the
 * conversions that are written in the call; for selectors that come at run time, pass options, even `{}`.
 *
 * ```ts
 * const read = compileFields({ title: { selector: "h1" }, images: { selector: "//img/@src", all: true } });
 * read(page); // { title: "Kettle", images: ["/kettle.jpg"] }
 * ```
 */
export function compileFields<Selector extends string = string>(
  fields: Record<string, Field & { selector: Selector }>,
): (source: Source) => Record<string, string | string[] | null | Converted<Selector>>;
export function compileFields(fields: Record<string, Field>, options: FieldsOptions = {}): (source: Source) => unknown {
  const { each, parser, onWarning = ({ message }) => process.emitWarning(message) } = options;
  const warned = new Set<string | undefined>();
  function warnOnce(field: string | undefined, url: string | undefined, message: string): void {
    if (!warned.has(field)) onWarning({ url, field, message });
    warned.add(field);
  }
  const converters = convertersWith(options.conversions);
  const compile = (name: string, selector: string, chosen = parser): CompiledField =>
    compileField(selector, {
      parser: chosen,
      converters,
      onUnreadable({ source }, example, problem) {
        const message = `${name}: ${JSON.stringify(example)} in ${nameOf(source)} ${problem}, so it gives null`;
        warnOnce(name, source.url, message);
      },
    });

  const named = Object.entries(fields).map(([name, { selector, all = false }]) => ({
    name,
    all,
    ...compile(name, selector),
  }));
  const read =
    each === undefined
      ? (page: Page) => Object.fromEntries(named.map((field) => [field.name, readField(field, page)]))
      : rowsReader(named, compile("each", each), compile("each", each, "browser"));
  const onDamage = ({ url, message }: { url: string | undefined; message: string }) =>
    warnOnce(undefined, url, message);
  const files = named.filter(({ isFile }) => isFile).map(({ name }) => name);
  function readSource(source: Source): unknown {
    if (options.warnForEachPage) warned.clear();
    return read(new Page(source, onDamage));
  }
  return Object.assign(readSource, { files });
}
