import type { PageRecord } from "../collect/records.ts";
import type { RuleName } from "../rules.ts";
import { counted } from "../words.ts";
import type { Graph } from "./graph.ts";
import { whyNotIndexable } from "./verdict.ts";

export type Report = (rule: RuleName, id: number, detail: string) => void;

/** A whole part of a title must say so, or an article on such errors would match. */
const NOT_FOUND =
  /^(?:(?:oops|sorry)\W+)?(?:(?:error )?404(?: error)?\W*)?(?:(?:(?:the |this |that )?(?:page|file|product|article) )?(?:not found|(?:could not|cannot|can.t) be found|(?:does not|doesn.t) exist))?[.!]?$/i;

const saysNotFound = (text: string): boolean =>
  /404|found|exist/i.test(text) && text.split(/\s+[-|–—·]\s+/).some((part) => NOT_FOUND.test(part));

function checkMarkup(id: number, { title, description, h1s, noAlt }: PageRecord, report: Report): void {
  if (!title) report("title-missing", id, "No <title>, or an empty one");
  if (!description) report("description-missing", id, "No meta description, or an empty one");
  if (h1s === 0) report("h1-missing", id, "No <h1>");
  if (h1s > 1) report("h1-multiple", id, `${h1s} <h1> headings`);
  if (noAlt) report("alt-missing", id, `${counted(noAlt[0], "image")} with no alt; the first is "${noAlt[1]}"`);
}

function checkRelations(graph: Graph, id: number, { canonical, hreflang = [] }: PageRecord, report: Report): void {
  if (canonical !== undefined && canonical !== id) {
    const why = whyNotIndexable(graph, canonical);
    if (why) report("canonical-not-indexable", id, `Its canonical, ${graph.urls.at(canonical)}, ${why}`);
  }
  // Translations answer to the canonical address, not to each copy of it.
  const self = graph.landingOf(canonical ?? id);
  const silent = [...new Set(hreflang.map((other) => graph.landingOf(other)))].filter((other) => {
    const returns = other === id || other === self ? undefined : graph.pages.get(other)?.hreflang;
    return returns?.every((back) => graph.landingOf(back) !== id && graph.landingOf(back) !== self);
  });
  if (silent.length > 0)
    report(
      "hreflang-no-return",
      id,
      `No hreflang link back from ${silent.map((other) => graph.urls.at(other)).join(", ")}`,
    );
}

function checkDuplicates(graph: Graph, indexable: Iterable<number>, report: Report): void {
  for (const fact of ["title", "description", "content"] as const) {
    const groups = new Map<string, number[]>();
    for (const id of indexable) {
      const value = graph.pages.get(id)?.[fact];
      if (value && !groups.get(value)?.push(id)) groups.set(value, [id]);
    }
    for (const [value, ids] of groups) {
      if (ids.length < 2) continue;
      const others = ids.length > 2 ? ` and ${counted(ids.length - 2, "other page")}` : "";
      const same = fact === "content" ? "The same content as" : `"${value}", as on`;
      const [first, rest] = [ids[1], ids[0]].map((other) => `${same} ${graph.urls.at(other as number)}${others}`);
      for (const id of ids) report(`${fact}-duplicate`, id, (id === ids[0] ? first : rest) as string);
    }
  }
}

/** The rules that hold for each page that was read, whatever else the crawl missed. */
export function checkPages(graph: Graph, indexable: ReadonlySet<number>, report: Report): void {
  const missing = new Set(graph.tables.missing.values());
  // A server that gives its home page for any address has no error page to know others by.
  for (const id of graph.tables.start.keys()) missing.delete(graph.pages.get(graph.landingOf(id))?.content ?? "");
  for (const [id, page] of graph.pages) {
    checkMarkup(id, page, report);
    checkRelations(graph, id, page, report);
    // A folder's 404.html is its error page, and says so rightly.
    if (page.file?.endsWith("/404.html")) continue;
    const words = [page.title, page.heading].find(saysNotFound);
    if (words) report("soft-404", id, `It answers 200, but says "${words}"`);
    else if (page.content && missing.has(page.content))
      report("soft-404", id, "It is the page that the server gives for an address that does not exist");
  }
  checkDuplicates(graph, indexable, report);
}
