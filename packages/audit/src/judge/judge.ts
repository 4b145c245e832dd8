import type { Result } from "@crawl/core";
import type { Collected } from "../collect/collector.ts";
import type { AuditOptions } from "../options.ts";
import type { AuditResult, DetailedFinding } from "../result.ts";
import type { Rules } from "../rule.ts";
import { counted } from "../words.ts";
import { uncheckedNotes, whyPartial } from "./coverage.ts";
import { Findings } from "./findings.ts";
import { Graph } from "./graph.ts";
import { Links } from "./links.ts";
import { checkPages, type Report } from "./page-rules.ts";
import { ReferenceRules } from "./reference-rules.ts";
import { linkRows, pageRows, type Standing } from "./rows.ts";
import { checkSite, sitePages } from "./site-rules.ts";
import { whyNotIndexable } from "./verdict.ts";

/** One pass over every reference, which also gathers who links to whom. */
async function checkReferences(graph: Graph, findings: Findings): Promise<Links> {
  const links = new Links(graph);
  const rules = new ReferenceRules(graph, findings);
  for await (const [source, references] of graph.sources()) {
    rules.check(source, references);
    links.add(source, references);
  }
  rules.checkUnreferenced();
  // They are the largest part of a page's record, and no later rule reads them.
  for (const page of graph.tables.page.values()) page.anchors.length = 0;
  return links;
}

function checkSitemaps(graph: Graph, report: Report): void {
  for (const [id, violations] of graph.tables.violations)
    report("sitemap-invalid", id, `It ${violations.join("; it ")}`);
  for (const [id, sitemap] of graph.tables.listed) {
    const why = whyNotIndexable(graph, id);
    if (why) report("sitemap-not-indexable", id, `It is listed in ${graph.urls.at(sitemap)}, but ${why}`);
  }
}

function passes(findings: Iterable<DetailedFinding>, failOn: AuditOptions["failOn"] = "error"): boolean {
  if (failOn === "never") return true;
  for (const { severity, known } of findings)
    if (!known && (failOn === "warning" || severity === "error")) return false;
  return true;
}

interface JudgeOptions extends Pick<AuditOptions, "ignore" | "failOn"> {
  rules: Rules;
  /** Each known finding, as "RULE URL". */
  baseline: ReadonlySet<string> | undefined;
  /** The rules that some pages were read without. */
  lateRules: readonly string[];
}

/** Applies every rule to what was collected. */
export async function judge(
  collected: Collected,
  result: Result,
  { rules, baseline, lateRules, ignore, failOn }: JudgeOptions,
): Promise<AuditResult> {
  const graph = await Graph.load(collected);
  const findings = new Findings();
  const links = await checkReferences(graph, findings);
  const standing: Standing = {
    indexable: new Set([...graph.pages.keys()].filter((id) => !whyNotIndexable(graph, id))),
    listed: new Set(Array.from(graph.tables.listed.keys(), (id) => graph.landingOf(id))),
    clicks: links.takeClicks(),
  };
  const report: Report = (rule, id, detail) => findings.add(rule, graph.urls.at(id), detail, links.referrers, id);
  checkPages(graph, report);
  checkSitemaps(graph, report);
  const notes = uncheckedNotes(graph, links);
  const partial = whyPartial(graph, links, result);
  if (partial) notes.push(`Not checked: orphan and not-in-sitemap, which need the whole site, since ${partial}.`);
  else if (standing.listed.size === 0)
    notes.push("Not checked: the sitemap rules, since no sitemap lists a page of the site.");
  if (lateRules.length > 0) notes.push(`Not checked: ${lateRules.join(", ")} on the pages that an earlier run read.`);
  const pages = sitePages(graph, pageRows(graph, links, standing));
  const site = {
    isWhole: !partial,
    hasSitemap: standing.listed.size > 0,
    pages: () => pages.values(),
    links: () => linkRows(graph),
  };
  await checkSite(rules, site, { graph, links, findings });
  pages.length = 0;
  if (graph.pages.size > 0 && standing.indexable.size === 0) {
    const [first] = graph.pages.keys();
    const example = `${graph.urls.at(first as number)} ${whyNotIndexable(graph, first as number)}`;
    notes.push(`Not checked: duplicates, orphan and not-in-sitemap, since no page is indexable: ${example}.`);
  }
  const ignored = findings.remove(ignore);
  if (ignored > 0) notes.push(`Ignored: ${counted(ignored, "finding")}.`);
  return {
    passed: passes(findings.list(graph, rules, baseline), failOn),
    hasBaseline: baseline !== undefined,
    rules,
    notes,
    findings: () => findings.list(graph, rules, baseline),
    pages: () => pageRows(graph, links, standing),
    links: () => linkRows(graph),
  };
}
