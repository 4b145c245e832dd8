import {
  type Conversion,
  charsetOf,
  compileFields,
  decode,
  type Field,
  type FieldsOptions,
  isHtml,
  linkResolver,
  type Source,
} from "@crawl/html";
import { type PageLinks, pageLinks } from "@crawl/link-extractor/plugin";
import { fromOption } from "../errors.ts";
import { extractingReader } from "./extractors.ts";
import type { ItemSpec, Row } from "./spec.ts";
import { checkText, markdownReader } from "./text.ts";

export type Conversions = Record<string, Conversion>;

/** Something to tell the user once in a run, however many pages and threads meet it. */
export interface Warning {
  /** `--field NAME`, `--charset` and so on. */
  about: string;
  message: string;
}

/** The part of a page's items that comes from its markup. */
export interface Content {
  /** One, unless `--each` or `--extract` is given. */
  rows: Row[];
  warnings: Warning[];
}

export interface Wanted {
  content: boolean;
  links: boolean;
}

export type PageReader = (source: Source, wanted: Wanted) => Reading;

export interface Reading {
  content?: Content;
  links?: PageLinks;
}

const NOTHING: Source = { body: "" };

/** Reads the default item's title, description, canonical, language and heading. */
function factsReader(): (source: Source) => Row {
  const read = compileFields({
    title: { selector: "title" },
    description: { selector: 'meta[name="description" i]::attr(content)' },
    canonical: { selector: 'link[rel~="canonical" i]::attr(href)' },
    language: { selector: "html::attr(lang)" },
    heading: { selector: "h1" },
  });
  const readAnyHeading = compileFields({ heading: { selector: "h2, h3, h4, h5, h6" } });
  return (source) => {
    const page = isHtml(source) ? source : NOTHING;
    const facts = read(page);
    facts.heading ??= readAnyHeading(page).heading ?? null;
    for (const [name, value] of Object.entries(facts))
      facts[name] =
        value &&
        String(value)
          .replace(/[\t\n\f\r ]+/g, " ")
          .trim();
    if (facts.canonical) facts.canonical = linkResolver(source)(String(facts.canonical))?.href ?? facts.canonical;
    return facts;
  };
}

/** Reads a row for each match of `--each`. With no other flag to say what goes in it, that is its text. */
function rowsReader(
  { field = [], markdown }: ItemSpec,
  options: FieldsOptions & { each: string },
): (source: Source) => Row[] {
  fromOption("--each", () => compileFields({}, options));
  const fields: Record<string, Field> = Object.fromEntries(field);
  if (markdown) fields.markdown = { selector: "::markdown" };
  else if (field.length === 0) fields.text = { selector: "." };
  return fromOption("--field", () => compileFields(fields, options));
}

async function wholePageReader(
  spec: ItemSpec,
  options: Omit<FieldsOptions, "each">,
): Promise<(source: Source) => Row[]> {
  const { field, markdown } = spec;
  const read = field ? fromOption("--field", () => compileFields(Object.fromEntries(field), options)) : factsReader();
  return markdown ? markdownReader(spec, read, factsReader()) : (source) => [read(source)];
}

function charsetWarning(source: Source): Warning | undefined {
  if (!isHtml(source) || !decode(source).includes("\uFFFD")) return undefined;
  const advice = source.charset
    ? "Try another --charset"
    : "If text looks wrong, name its charset, as in --charset windows-1252";
  return {
    about: "--charset",
    message: `${source.url} has \uFFFD in its text when read as ${charsetOf(source)}. ${advice}.`,
  };
}

/** The names of the fields that end in `::file`. Their values are absolute URLs, or null. */
export function fileFields({ field = [] }: ItemSpec, conversions: Conversions): readonly string[] {
  return fromOption("--field", () => compileFields(Object.fromEntries(field), { conversions })).files;
}

/**
 * Makes the function that reads a page's items and links. It needs only `spec`, so without `conversions` it can run on
 * any thread.
 */
export async function pageReader(spec: ItemSpec, conversions: Conversions = {}): Promise<PageReader> {
  const { each, parser, charset } = spec;
  checkText(spec);
  fromOption("--charset", () => charsetOf({ body: "", charset }));
  const pending: Warning[] = [];
  const onWarning: FieldsOptions["onWarning"] = ({ field, message }) => {
    const flag = field === undefined ? "" : field === "each" && each !== undefined ? "--" : "--field ";
    pending.push({ about: field === undefined ? "JSON-LD" : flag + field, message: `${flag}${message}.` });
  };
  // Automatic rendering may discard a page's reading, and its warnings with it.
  const options = { parser, onWarning, conversions, warnForEachPage: true };
  const read =
    each === undefined
      ? await (spec.extract ? extractingReader : wholePageReader)(spec, options)
      : rowsReader(spec, { ...options, each });
  let misread: Warning | undefined;

  function contentOf(source: Source): Content {
    const rows = read(source);
    if (!misread) {
      misread = charsetWarning(source);
      if (misread) pending.push(misread);
    }
    return { rows, warnings: pending.splice(0) };
  }
  return (source, wanted) => {
    if (parser) source.parser = parser;
    return {
      content: wanted.content ? contentOf(source) : undefined,
      links: wanted.links && isHtml(source) ? pageLinks(source, { frames: true, next: true }) : undefined,
    };
  };
}
