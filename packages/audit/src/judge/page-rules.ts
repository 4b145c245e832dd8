import type { PageRecord } from "../collect/records.ts";
import type { AnyRuleName } from "../rules.ts";
import type { Graph } from "./graph.ts";
import { whyNotIndexable } from "./verdict.ts";

export type Report = (rule: AnyRuleName, id: number, detail: string) => void;

/** A whole part of a title must say so, or an article on such errors would match. */
const NOT_FOUND =
  /^(?:(?:oops|sorry)\W+)?(?:(?:error )?404(?: error)?\W*)?(?:(?:(?:the |this |that )?(?:page|file|product|article) )?(?:not found|(?:could not|cannot|can.t) be found|(?:does not|doesn.t) exist))?[.!]?$/i;

const saysNotFound = (text: string): boolean =>
  /404|found|exist/i.test(text) && text.split(/\s+[-|–—·]\s+/).some((part) => NOT_FOUND.test(part));

function checkRelations(graph: Graph, id: number, { canonical, hreflang = [] }: PageRecord, report: Report): void {
  if (canonical !== undefined && canonical !== id) {
    const why = whyNotIndexable(graph, canonical);
    if (why) report("canonical-not-indexable", id, `Its canonical, ${graph.urls.at(canonical)}, ${why}`);
  }
  // Translations answer to the canonical address, not to each copy of it.
  const self = graph.landingOf(canonical ?? id);
  const silent = [...new Set(hreflang.map((other) => graph.landingOf(other)))].filter((other) => {
    const written = other === id || other === self ? undefined : graph.pages.get(other)?.hreflang;
    const returns = written && [...written, ...(graph.translationsOf(other) ?? [])];
    return returns?.every((back) => graph.landingOf(back) !== id && graph.landingOf(back) !== self);
  });
  if (silent.length > 0)
    report(
      "hreflang-no-return",
      id,
      `No hreflang link back from ${silent.map((other) => graph.urls.at(other)).join(", ")}`,
    );
}

/** The rules that hold for each page that was read, whatever else the crawl missed. */
export function checkPages(graph: Graph, report: Report): void {
  const missing = new Set(graph.tables.missing.values());
  // A server that gives its home page for any address has no error page to know others by.
  for (const id of graph.tables.start.keys()) missing.delete(graph.pages.get(graph.landingOf(id))?.content ?? "");
  for (const [id, page] of graph.pages) {
    for (const [rule, detail] of Object.entries(page.problems ?? {})) report(rule, id, detail);
    checkRelations(graph, id, page, report);
    // A folder's 404.html is its error page, and says so rightly.
    if (page.file?.endsWith("/404.html")) continue;
    const words = [page.title, page.heading].find(saysNotFound);
    if (words) report("soft-404", id, `It answers 200, but says "${words}"`);
    else if (page.content && missing.has(page.content))
      report("soft-404", id, "It is the page that the server gives for an address that does not exist");
  }
}
