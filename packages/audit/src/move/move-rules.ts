import type { Graph } from "../judge/graph.ts";
import type { Report } from "../judge/page-rules.ts";
import { verdictOf, whyNotIndexable } from "../judge/verdict.ts";
import type { Redirect } from "../rows.ts";
import { counted } from "../words.ts";
import type { OldPage, OldSite } from "./old-site.ts";
import { successors } from "./successors.ts";

type Placed = Awaited<ReturnType<OldSite["placed"]>>;

/** Another name for a folder's own page, which rightly redirects to it. */
const INDEX = /(?:index|default|home)(?:\.\w+|\/)?$/i;

function whyDeindexed(graph: Graph, id: number, landing: number): string | undefined {
  if (landing === id || !graph.outcomeOf(id)?.hops) {
    const why = whyNotIndexable(graph, id);
    return why && `It ${why}`;
  }
  const isBlocked = graph.outcomeOf(id)?.skipped === "robots";
  const why = isBlocked ? "is disallowed by robots.txt" : whyNotIndexable(graph, landing);
  return why && `It redirects to ${graph.urls.at(landing)}, which ${why}`;
}

function isSentHome(graph: Graph, id: number, homes: ReadonlySet<number>): boolean {
  const landing = graph.landingOf(id);
  if (!graph.outcomeOf(id)?.hops || landing === id || !homes.has(landing) || graph.tables.start.has(id)) return false;
  const [from, to] = [id, landing].map((each) =>
    graph.urls
      .at(each)
      .replace(/^\w+:\/\/[^/]*/, "")
      .replace(INDEX, ""),
  );
  return from !== "/" && from !== to && `${from}/` !== to;
}

/** The rules about the addresses that the site had before. Gives the proposed redirects, and what was not checked. */
export function checkMove(
  graph: Graph,
  { home, pages, others }: Placed,
  indexable: ReadonlySet<number>,
  report: Report,
): { redirects: Redirect[]; notes: string[] } {
  const { urls } = graph;
  const root = home === undefined ? undefined : urls.find(new URL("/", urls.at(home)).href);
  const homes = new Set([home, root].flatMap((id) => (id === undefined ? [] : graph.landingOf(id))));
  const successorOf = successors(
    Array.from(pages, ([id, { title }]) => ({ url: urls.at(id), title })),
    [...indexable].flatMap((id) =>
      homes.has(id) ? [] : { url: urls.at(id), title: graph.pages.get(id)?.title ?? "" },
    ),
  );
  const redirects: Redirect[] = [];
  let unchecked = 0;
  for (const id of graph.sorted(pages.keys())) {
    const { indexable: wasIndexable, wasRedirect } = pages.get(id) as OldPage;
    const [outcome, verdict] = [graph.outcomeOf(id), verdictOf(graph, id)];
    const proposal = (to = successorOf(urls.at(id))): string => (to ? `. Its new address may be ${to}` : "");
    if (verdict && verdict.is !== "unverified") {
      const to = successorOf(urls.at(id));
      if (to) redirects.push({ from: urls.at(id), to });
      report("page-lost", id, verdict.detail + proposal(to ?? ""));
    } else if (!outcome || (outcome.skipped && outcome.skipped !== "robots" && !outcome.hops)) unchecked++;
    else if (!wasRedirect && isSentHome(graph, id, homes))
      report("page-sent-home", id, `It redirects to ${urls.at(graph.landingOf(id))}${proposal()}`);
    else {
      const why = wasIndexable && whyDeindexed(graph, id, graph.landingOf(id));
      if (why) report("page-deindexed", id, why);
      else if (verdict) report("unverified-link", id, verdict.detail);
    }
  }
  const notes = [
    unchecked > 0 && `Not checked: ${counted(unchecked, "earlier URL")}, for a limit or a filter.`,
    others.length > 0 &&
      `Not checked: ${counted(others.length, "earlier URL")} outside the site, such as ${others[0]?.url}.`,
  ];
  return { redirects, notes: notes.filter((note) => note !== false) };
}
