import type { Visit } from "../collect/records.ts";
import type { Graph } from "./graph.ts";

export interface Verdict {
  is: "broken" | "loop" | "unverified";
  detail: string;
}

/** Browsers give up after this many. */
const BROWSER_REDIRECTS = 20;
/** Errors that a visitor would meet too. A timeout, a reset or a refusal of our own says little about the link. */
const DEAD: Record<string, string | undefined> = {
  ENOTFOUND: "The host name was not found",
  ECONNREFUSED: "The connection was refused",
  CERT_HAS_EXPIRED: "The certificate has expired",
  ERR_TLS_CERT_ALTNAME_INVALID: "The certificate is for another host",
};

/** Other people's servers turn crawlers away with all sorts of statuses, so few of theirs are believed. */
function isBrokenStatus(status: number, isOwn: boolean): boolean {
  if (isOwn) return status >= 400 && status !== 408 && status !== 429;
  return status === 404 || status === 410 || status === 500;
}

export const pathOf = (graph: Graph, { hops = [], end }: Visit): string[] =>
  [...hops, end].map((id) => graph.urls.at(id));

function redirectVerdict(path: string[]): Verdict {
  const repeat = path.findIndex((url, index) => path.indexOf(url) < index);
  const detail = repeat < 0 ? `Still redirecting after ${path.length} hops` : path.slice(0, repeat + 1).join(" → ");
  // Under a low limit on redirects, a chain that would have ended looks the same.
  return {
    is: path.length > BROWSER_REDIRECTS || (repeat > 0 && path.length > 2 * repeat) ? "loop" : "unverified",
    detail,
  };
}

/** What is wrong with a URL; `undefined` if it works, or if the user chose to leave it alone. */
export function verdictOf(graph: Graph, id: number): Verdict | undefined {
  if (graph.urls.isInvalid(id)) return { is: "broken", detail: "Not a valid URL" };
  const outcome = graph.outcomeOf(id);
  if (outcome?.skipped === "robots") return { is: "unverified", detail: "Disallowed by robots.txt" };
  // Other hosts answer so on purpose, to count visits.
  if (outcome?.empty) return { is: graph.isOwn(outcome.end) ? "broken" : "unverified", detail: "The file is empty" };
  if (!outcome?.failure) return undefined;
  const { reason, code } = outcome.failure;
  if (code === "CRAWL_TOO_MANY_REDIRECTS") return redirectVerdict(pathOf(graph, outcome));
  if (code === "ENOTFOUND" && graph.seemsOffline)
    return { is: "unverified", detail: "No other host's name was found either, so the network may be down" };
  const dead = DEAD[code];
  if (dead)
    return { is: "broken", detail: outcome.hops ? `${dead}, after a redirect to ${graph.urls.at(outcome.end)}` : dead };
  const isBroken = code === "CRAWL_BAD_REDIRECT" || isBrokenStatus(outcome.status ?? 0, graph.isOwn(outcome.end));
  return { is: isBroken ? "broken" : "unverified", detail: reason };
}

/** Why search engines would not index a URL, as the rest of a sentence; `undefined` if they would, or it is unknown. */
export function whyNotIndexable(graph: Graph, id: number): string | undefined {
  const outcome = graph.outcomeOf(id);
  if (outcome?.skipped === "robots" && !outcome.hops) return "is disallowed by robots.txt";
  const verdict = verdictOf(graph, id);
  if (verdict && verdict.is !== "unverified") return `is broken (${verdict.detail})`;
  if (outcome?.hops && outcome.end !== id) return `redirects to ${graph.urls.at(outcome.end)}`;
  if (outcome?.noindex) return "is marked noindex";
  const page = graph.landingOf(id);
  const { canonical = page } = graph.pages.get(page) ?? {};
  return graph.landingOf(canonical) === page ? undefined : `has the canonical ${graph.urls.at(canonical)}`;
}
