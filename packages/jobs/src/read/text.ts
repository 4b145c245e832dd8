import { chunkMarkdown } from "@crawl/documents";
import { type FieldValue, isHtml, type Source } from "@crawl/html";
import { fromOption, optionError } from "../errors.ts";
import type { ItemSpec } from "./spec.ts";

type Row = Record<string, FieldValue>;

/** The keys that a chunk has besides its page's. */
const CHUNK_KEYS = ["id", "headings", "anchor"];

/** Refuses `documents`, `chunks` and `links` where they cannot work. */
export function checkText({ documents, chunks, links, each, extract, field = [] }: ItemSpec): void {
  const flag = documents ? "--documents" : chunks !== undefined ? "--chunks" : links === false && "--no-links";
  const other = extract ? "--extract" : each !== undefined && "--each";
  if (flag && other) throw optionError(`${flag} is for a whole page's Markdown, and cannot be used with ${other}.`);
  if (chunks === undefined) return;
  fromOption("--chunks", () => chunkMarkdown("", { size: chunks }));
  const [taken] = field.find(([name]) => CHUNK_KEYS.includes(name)) ?? [];
  if (taken) throw optionError(`A chunk already has "${taken}". Give the field another name.`);
}

/** The keys of a chunk's item after `url`, in their order. */
export const chunkKeys = ({ field = [] }: ItemSpec): string[] => [
  ...new Set(["id", "title", ...field.map(([name]) => name), "headings", "anchor", "markdown"]),
];

interface Text {
  url: string | undefined;
  title: Row[string] | undefined;
  markdown: string | null;
  anchors?: (string | null)[];
}

/** A page's row with its Markdown; or with `chunks`, a row for each chunk. Each chunk has the page's fields. */
export function textRows(row: Row, { url, title = null, markdown, anchors }: Text, { chunks, field }: ItemSpec): Row[] {
  if (chunks === undefined) return [{ ...row, markdown }];
  const fields = field ? row : {};
  const pieces = chunkMarkdown(markdown ?? "", { size: chunks, url, anchors });
  return pieces.map(({ id, ...chunk }) => ({ id, title, ...fields, ...chunk }));
}

/** Adds a page's Markdown to what `read` gives. */
export async function markdownReader(
  spec: ItemSpec,
  read: (source: Source) => Row,
  readFacts: (source: Source) => Row,
): Promise<(source: Source) => Row[]> {
  const { content, exclude, links, chunks, field } = spec;
  const { toMarkdown } = await import("@crawl/html/markdown");
  fromOption("--content", () => toMarkdown({ body: "" }, { content }));
  fromOption("--exclude", () => toMarkdown({ body: "" }, { exclude }));
  return (source) => {
    const anchors: (string | null)[] = [];
    const onHeading = chunks ? ({ anchor }: { anchor: string | null }) => anchors.push(anchor) : undefined;
    // This comes first, since it refuses a huge page before anything has parsed it.
    const markdown = isHtml(source) ? toMarkdown(source, { content, exclude, links, onHeading }) : null;
    const row = read(source);
    const { title } = chunks && field ? readFacts(source) : row;
    return textRows(row, { url: source.url, title, markdown, anchors }, spec);
  };
}
