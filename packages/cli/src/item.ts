import type { Page, Request } from "@crawl/core";
import type { ItemFlags } from "./flags/items.ts";
import type { Content } from "./reader.ts";

type Item = Record<string, unknown>;

/** What the crawl knows of a page. */
type Known = Pick<Page, "url" | "robots"> & {
  status: number | null;
  request: Pick<Request, "meta" | "depth" | "from">;
};

/** Joins what was read from a page's markup with what the crawl knows of it. `--each` gives an array of items. */
export function itemOf(
  { url, status, robots, request }: Known,
  { rows }: Content,
  { field, each }: ItemFlags,
): Item | Item[] {
  if (each !== undefined) return rows.map((row) => ({ url, ...row }));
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
