import type { Page, Request } from "@crawl/core";
import { EXTRACTED_KEYS } from "./extractor-kinds.ts";
import type { Content } from "./reader.ts";
import type { ItemSpec } from "./spec.ts";
import { chunkKeys } from "./text.ts";

type Item = Record<string, unknown>;

/** What the crawl knows of a page. */
type PageFacts = Pick<Page, "url" | "robots"> & {
  status: number | null;
  request: Pick<Request, "meta" | "depth" | "from">;
};

/** Every key that `itemOf` gives with this spec, in order. */
export function keysOf(spec: ItemSpec): string[] {
  if (spec.chunks) return ["url", ...chunkKeys(spec)];
  const { extract, field = [], each, markdown } = spec;
  const names = [...(extract ? EXTRACTED_KEYS[extract] : []), ...field.map(([name]) => name)];
  if (markdown) names.push("markdown");
  else if (each !== undefined && names.length === 0) names.push("text");
  const row = Object.fromEntries(names.map((name) => [name, null]));
  const blank = itemOf({ url: "", status: null, request: { meta: {}, depth: 0 } }, { rows: [row], warnings: [] }, spec);
  return Object.keys([blank].flat()[0] ?? {}).filter((key) => key !== "markdown" || key in row);
}

/** Joins what was read from a page's markup with what the crawl knows of it. `--each` and `--extract` give an array of items. */
export function itemOf(
  { url, status, robots, request }: PageFacts,
  { rows }: Content,
  { extract, field, each, chunks }: ItemSpec,
): Item | Item[] {
  if (extract || chunks || each !== undefined) return rows.map((row) => ({ url, ...row }));
  if (field) return { url, ...rows[0] };
  const { title, description, canonical, language, heading, markdown } = rows[0] ?? {};
  const noindex = robots?.noindex ?? false;
  const lastmod = request.meta.sitemap?.lastmod ?? null;
  const referrer = request.from ?? null;
  return {
    url,
    status,
    title,
    description,
    canonical,
    language,
    heading,
    noindex,
    lastmod,
    depth: request.depth,
    referrer,
    markdown,
  };
}
