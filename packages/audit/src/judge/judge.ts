import type { Result } from "@crawl/core";
import type { Collected } from "../collect/collector.ts";
import { NOWHERE } from "../folder/site-folder.ts";
import { checkMove } from "../move/move-rules.ts";
import type { AuditOptions } from "../options.ts";
import type { AuditResult, DetailedFinding } from "../result.ts";
import type { Rules } from "../rule.ts";
import { counted } from "../words.ts";
import { baseUrlNote } from "./base-url.ts";
import { uncheckedNotes, whyPartial } from "./coverage.ts";
import { Findings } from "./findings.ts";
import { Graph } from "./graph.ts";
import { Links } from "./links.ts";
import { checkPages, type Report } from "./page-rules.ts";
import { ReferenceRules } from "./reference-rules.ts";
import { referrals } from "./referrals.ts";
import { linkRows, pageRows, type Standing } from "./rows.ts";
import { checkSite, sitePages } from "./site-rules.ts";
import { whyNotIndexable } from "./verdict.ts";

/** One pass over every reference, which also gathers who links to whom. */
async function checkReferences(
  graph: Graph,
  findings: Findings,
  earlier?: ReadonlyMap<number, unknown>,
): Promise<Links> {
  const links = new Links(graph);
  const rules = new ReferenceRules(graph, findings);
  for await (const [source, references] of graph.sources()) {
    rules.check(source, references);
    links.add(source, references);
  }
  rules.checkUnreferenced(earlier);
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

function passes(findings: Iterable<DetailedFinding<string>>, failOn: AuditOptions["failOn"] = "error"): boolean {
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
  /** For a folder with no base URL, the file behind a URL. */
  fileAt: ((url: string) => string | undefined) | undefined;
}

/** Applies every rule to what was collected. */
export async function judge(
  collected: Collected,
  result: Result,
  { rules, baseline, lateRules, fileAt, ignore, failOn }: JudgeOptions,
): Promise<AuditResult<string>> {
  const placed = await collected.old?.placed(collected);
  const graph = await Graph.load(collected);
  const findings = new Findings();
  const links = await checkReferences(graph, findings, placed?.pages);
  const standing: Standing = {
    indexable: new Set([...graph.pages.keys()].filter((id) => !whyNotIndexable(graph, id))),
    listed: new Set(Array.from(graph.tables.listed.keys(), (id) => graph.landingOf(id))),
    clicks: links.takeClicks(),
  };
  const report: Report = (rule, id, detail) => findings.add(rule, graph.urls.at(id), detail, links.referrers, id);
  checkPages(graph, report);
  checkSitemaps(graph, report);
  const move = placed && checkMove(graph, placed, standing.indexable, report);
  const notes = [...uncheckedNotes(graph, links), ...(move?.notes ?? [])];
  if (fileAt) notes.unshift(...baseUrlNote(graph, links, NOWHERE, fileAt));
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
    limit: result.reason === "completed" ? undefined : result.reason,
    notes,
    findings: () => findings.list(graph, rules, baseline),
    pages: () => pageRows(graph, links, standing),
    *htmlPages() {
      for (const row of pageRows(graph, links, standing))
        if (graph.pages.has(graph.urls.find(row.url) as number)) yield row;
    },
    links: () => linkRows(graph),
    referrals: () => referrals(graph, links, findings),
    redirects: () => move?.redirects.filter(({ from }) => findings.has("page-lost", from)) ?? [],
  };
}
