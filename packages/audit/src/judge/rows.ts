import { KINDS, type Kind } from "@crawl/html/references";
import type { LinkRow, PageRow } from "../rows.ts";
import type { Graph } from "./graph.ts";
import type { Links } from "./links.ts";

/** What the rules worked out about the pages. */
export interface Standing {
  indexable: ReadonlySet<number>;
  listed: ReadonlySet<number>;
  clicks: ReadonlyMap<number, number>;
}

export function* pageRows(graph: Graph, links: Links, { indexable, listed, clicks }: Standing): Generator<PageRow> {
  const { urls, tables } = graph;
  const asked = new Set<number>();
  for (const table of [tables.visit, tables.check]) for (const [id, { end }] of table) asked.add(id).add(end);
  for (const id of graph.sorted(asked)) {
    const outcome = graph.outcomeOf(id);
    if (!outcome || !graph.isOwn(id) || graph.isAlias(id) || (!outcome.hops && outcome.end !== id)) continue;
    const page = graph.pages.get(id);
    const moved = outcome.hops !== undefined && !page;
    yield {
      url: urls.at(id),
      status: moved ? (tables.redirect.get(id) ?? 200) : (outcome.status ?? null),
      type: moved ? null : (outcome.type ?? null),
      redirect: moved ? urls.at(outcome.end) : null,
      title: page?.title || null,
      description: page?.description || null,
      heading: page?.heading || null,
      language: page?.language || null,
      canonical: page?.canonical === undefined ? null : urls.at(page.canonical),
      noindex: !moved && outcome.noindex === true,
      indexable: indexable.has(id),
      inSitemap: listed.has(id) || tables.listed.has(id),
      inlinks: links.referrers.countOf(id),
      clicks: clicks.get(id) ?? null,
    };
  }
}

/** A page's links to its own parts, and repeats of a row, say nothing about the graph. */
export async function* linkRows(graph: Graph): AsyncGenerator<LinkRow> {
  const { urls } = graph;
  for await (const [source, references] of graph.sources()) {
    const given = new Set<string>();
    for (const [target, kind, text, fragment] of references) {
      if ((fragment && target === source) || given.size === given.add(`${target} ${kind} ${text}`).size) continue;
      const status = graph.outcomeOf(target)?.status ?? null;
      yield { from: urls.at(source), url: urls.at(target), text, kind: KINDS[kind] as Kind, status };
    }
  }
}
