import type { Field, FieldValue } from "@crawl/html";
import { optionError } from "../errors.ts";
import { checkExtractor, type Extractor } from "./extractor-kinds.ts";

/** Selectors by the name of their key in an item. A name that ends in `[]` takes every match, as a list. */
export type Fields = Readonly<Record<string, string>>;

/** The values that were read for one item. */
export type Row = Record<string, FieldValue>;

/** How a page becomes items. */
export interface ItemOptions {
  /** Finds each page's product, article or rows with no selectors. `fields` add keys or replace them. Default: none. */
  extract?: Extractor;
  /** What to take from each page: `{ name: "h2", "images[]": "img::url" }`. Default: its title, description and so on. */
  fields?: Fields;
  /** Gives an item for each match of this selector, with fields that look inside it. Default: an item for each page. */
  each?: string;
  /** Adds the page's main content as Markdown. Default: false, unless `content` or `exclude` is given. */
  markdown?: boolean;
  /** Selectors of the elements that the Markdown is taken from. Default: the main content is looked for. */
  content?: string | readonly string[];
  /** Selectors of elements to leave out of the Markdown. Default: none. */
  exclude?: string | readonly string[];
  /** Reads PDF, Office, EPUB, text and Markdown files as pages. It turns `markdown` on. Default: only in `scrape`. */
  documents?: boolean;
  /** Gives an item for each piece of the Markdown, of at most this many characters. Default: an item for each page. */
  chunks?: number;
  /** With `false`, the Markdown has no link targets and no images. It turns `markdown` on. Default: true. */
  links?: boolean;
}

/** The item options, checked and in one spelling. It is plain data, so that it can be copied to a thread. */
export interface ItemSpec {
  extract?: Extractor;
  field?: [name: string, field: Required<Field>][];
  each?: string;
  markdown?: boolean;
  content?: string[];
  exclude?: string[];
  documents?: boolean;
  chunks?: number;
  links?: false;
  parser?: "source" | "browser";
  charset?: string;
}

function namedFields(fields: Fields): NonNullable<ItemSpec["field"]> {
  const taken = new Set(["url"]);
  return Object.entries(fields).map(([key, selector]) => {
    const name = key.replace(/\s*\[\]$/, "");
    if (typeof selector !== "string") throw optionError(`The field "${key}" must be a selector, such as "h1".`);
    if (taken.has(name)) throw optionError(`An item already has "${name}". Give the field another name.`);
    taken.add(name);
    return [name, { selector, all: name !== key }];
  });
}

const listOf = (given: string | readonly string[] | undefined): string[] | undefined =>
  given === undefined ? undefined : [given].flat();

/** Takes the item options out of a job's options. `rest` has all the others, and the parser and charset too. */
export function splitItemOptions<Options extends ItemOptions & Pick<ItemSpec, "parser" | "charset">>(
  options: Options,
): { spec: ItemSpec; rest: Omit<Options, keyof ItemOptions> } {
  const { extract, fields = {}, each, markdown, content, exclude, documents, chunks, links, ...rest } = options;
  const isChosen = content !== undefined || exclude !== undefined;
  if (isChosen && each !== undefined)
    throw optionError("--content and --exclude are for a whole page's Markdown, and cannot be used with --each.");
  const field = namedFields(fields);
  const spec = {
    extract,
    field: field.length > 0 ? field : undefined,
    each,
    markdown: documents || chunks !== undefined || (markdown ?? (isChosen || links === false)) || undefined,
    content: listOf(content),
    exclude: listOf(exclude),
    documents: documents || undefined,
    chunks,
    links: links === false ? links : undefined,
    parser: options.parser,
    charset: options.charset,
  };
  checkExtractor(spec);
  return { spec, rest };
}

/** Every selector that makes a value or a row. */
export const selectorsOf = ({ field = [], each }: ItemSpec): string[] =>
  field.map(([, { selector }]) => selector).concat(each ?? []);

/** Whether a selector reads the response itself as JSON, so that responses other than markup are worth downloading. */
export function readsJsonBody(spec: ItemSpec): boolean {
  const selectors = spec.each === undefined ? selectorsOf(spec) : [spec.each];
  return selectors.some((selector) => selector.trim().startsWith("::json"));
}
