import type { Result } from "@crawl/core";
import { looksLikeFile } from "../collect/site.ts";
import { counted } from "../words.ts";
import type { Graph } from "./graph.ts";
import { AS_PAGE, type Links } from "./links.ts";

/** Skips behind which there is nothing that a search engine would see either. */
const HIDES_NOTHING = ["robots", "offsite", "duplicate", "sitemap"];

function mayHideLinks(graph: Graph, id: number): boolean {
  const { skipped, failure, status = 0, type, end } = graph.outcomeOf(id) ?? { skipped: "never asked for", end: id };
  if (skipped) return !HIDES_NOTHING.includes(skipped);
  // A page may have been checked without being read.
  if (!failure) return type === "text/html" && graph.isOwn(end) && !graph.tables.page.has(end);
  if (/REDIRECT/.test(failure.code)) return false;
  return status < 400 || status === 408 || status === 429 || status >= 500;
}

/** Why the crawl may have missed pages or links, if it may have. */
export function whyPartial(graph: Graph, links: Links, { completed, reason, stats }: Result): string | undefined {
  if (!completed || reason !== "completed") return `the crawl stopped at ${reason}`;
  if (stats.gaps > 0) return "a sitemap could not be read in full";
  let unread = 0;
  for (let id = 0; id < graph.urls.size; id++) {
    const isPage = links.referred[id] === AS_PAGE || graph.tables.visit.has(id) || graph.tables.listed.has(id);
    if (!isPage || graph.urls.isInvalid(id) || !graph.isOwn(id) || graph.tables.logout.has(id)) continue;
    if (mayHideLinks(graph, id) && !looksLikeFile(graph.urls.at(id))) unread++;
  }
  return unread > 0 ? `the crawl did not read ${counted(unread, "page")}, for a failure or a filter` : undefined;
}

/** Sentences on the references that were not checked. */
export function uncheckedNotes(graph: Graph, links: Links): string[] {
  const unchecked = { own: 0, external: 0, signOut: 0 };
  for (let id = 0; id < graph.urls.size; id++) {
    if (!links.referred[id] || graph.urls.isInvalid(id)) continue;
    const { skipped, end } = graph.outcomeOf(id) ?? { skipped: "never asked for", end: id };
    if (graph.tables.logout.has(id)) unchecked.signOut++;
    else if (skipped && skipped !== "robots") unchecked[graph.isOwn(end) ? "own" : "external"]++;
  }
  return [
    ...(unchecked.own > 0
      ? [`Not checked: ${counted(unchecked.own, "URL")} of the site, for a limit or a filter.`]
      : []),
    ...(unchecked.external > 0 ? [`Not checked: ${counted(unchecked.external, "external URL")}.`] : []),
    ...(unchecked.signOut > 0 ? [`Not checked: ${counted(unchecked.signOut, "sign-out link")}.`] : []),
  ];
}
