import { ruleFailure } from "../errors.ts";
import type { PageRow } from "../rows.ts";
import type { AuditSite, Rules, SitePage } from "../rule.ts";
import type { Findings } from "./findings.ts";
import type { Graph } from "./graph.ts";
import type { Links } from "./links.ts";

export function sitePages(graph: Graph, rows: Iterable<PageRow>): SitePage[] {
  return Array.from(rows, (row) => {
    const page = graph.pages.get(graph.urls.find(row.url) as number);
    const withoutAlt = page?.noAlt ? { count: page.noAlt[0], first: page.noAlt[1] } : null;
    return Object.assign(row, { markup: page ? { h1s: page.h1s, withoutAlt, digest: page.content } : null });
  });
}

/** Runs the rules' `checkSite` functions. */
export async function checkSite(
  rules: Rules,
  site: AuditSite,
  { graph, links, findings }: { graph: Graph; links: Links; findings: Findings },
): Promise<void> {
  for (const [name, rule] of Object.entries(rules)) {
    try {
      for await (const problem of (await rule.checkSite?.(site)) ?? []) {
        const { url, detail } = Object(problem);
        if (typeof url !== "string" || typeof detail !== "string")
          throw new TypeError("checkSite must give a list of { url, detail }");
        findings.add(name, url, detail, links.referrers, graph.urls.find(url));
      }
    } catch (error) {
      const [start = 0] = graph.tables.start.keys();
      findings.add(name, graph.urls.at(start), ruleFailure(error));
    }
  }
}
