import type { Referrals } from "../result.ts";
import type { Findings } from "./findings.ts";
import type { Graph } from "./graph.ts";
import type { Links } from "./links.ts";
import { ReferenceRules } from "./reference-rules.ts";

/** Reads the references once more, for all of each finding's referrers. Keeping them would cost every audit the memory. */
export async function* referrals(graph: Graph, links: Links, findings: Findings): AsyncGenerator<Referrals> {
  const aboutUrl = findings.placedIn(links.referrers);
  let to: Referrals["to"] = [];
  const rules = new ReferenceRules(graph, {
    add() {},
    addReference(rule, url, _detail, _source, text) {
      if (findings.has(rule, url)) to.push({ rule, url, text });
    },
  });
  for await (const [source, references] of graph.sources()) {
    rules.check(source, references);
    links.eachInlink(source, references, (id, text) => {
      for (const { rule, url } of aboutUrl.get(id) ?? []) to.push({ rule, url, text });
    });
    if (to.length > 0) yield { from: graph.urls.at(source), to };
    to = [];
  }
}
