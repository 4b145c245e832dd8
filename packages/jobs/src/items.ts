import type { Chunk } from "@crawl/documents";
import type { FieldValue, ValueOf } from "@crawl/html";
import type { Extracted, Extractor } from "./read/extractor-kinds.ts";
import type { Fields } from "./read/spec.ts";

/** The item of a page when no fields are asked for. */
export interface PageItem {
  url: string;
  /** It is `null` for a page that was not fetched, but given to `scrape`. */
  status: number | null;
  title: string | null;
  description: string | null;
  canonical: string | null;
  language: string | null;
  heading: string | null;
  noindex: boolean;
  lastmod: string | null;
  depth: number;
  referrer: string | null;
}

/** What an item has with `chunks`. */
export interface ChunkItem extends Chunk {
  url: string;
  title: string | null;
}

type FromFields<Given extends Fields> = string extends keyof Given
  ? Record<string, FieldValue>
  : {
      -readonly [Key in keyof Given as Key extends `${infer Name}[]` ? Name : Key]: Key extends `${string}[]`
        ? ValueOf<Given[Key]>[]
        : ValueOf<Given[Key]>;
    };

type Flat<T> = { [Key in keyof T]: T[Key] } & {};

/** The options that decide an item's keys, as the compiler is to infer them. */
export interface Shape<Given, Each, Markdown, Kind> {
  extract?: Kind;
  fields?: Given;
  each?: Each;
  markdown?: Markdown;
}

/** The type of the items that a job with `chunks` and these `fields` gives. */
export type ChunkOf<Given extends Fields | undefined> = Flat<
  ChunkItem & (Given extends Fields ? FromFields<Given> : unknown)
>;

/** What `extract` finds, with the fields over it. The keys of rows are the page's to choose. */
type FromExtractor<Kind extends Extractor, Own> = Kind extends "rows"
  ? Extracted[Kind] & Own
  : Omit<Extracted[Kind], keyof Own> & Own;

/** The type of the items that a job with these `fields`, `each`, `markdown` and `extract` gives. */
export type ItemOf<Given extends Fields | undefined, Each, Markdown, Kind> = Flat<
  (Kind extends Extractor
    ? { url: string } & FromExtractor<Kind, Given extends Fields ? FromFields<Given> : unknown>
    : Given extends Fields
      ? { url: string } & FromFields<Given>
      : Each extends string
        ? { url: string; text?: string | null }
        : PageItem) &
    ([Markdown] extends [true] ? { markdown: string | null } : { markdown?: string | null })
>;
