import type { AuditResult } from "@crawl/audit";
import { Listing } from "./page/listing.ts";
import type { Content } from "./page/page.ts";
import { SitePages } from "./page/site-pages.ts";
import type { Strings } from "./page/strings.ts";

const DEPTH_MEANS = "the fewest clicks from the start page";

/** What an audit's report shows. With no `audit`, the run ended before the site could be judged. */
export async function auditReport(
  audit: AuditResult<string> | undefined,
  stringsFor: (site: SitePages) => Strings,
): Promise<Content> {
  const site = new SitePages();
  for (const { url, clicks, title } of audit?.htmlPages() ?? []) site.add(url, clicks, title ?? "");
  const listing = new Listing(stringsFor(site));
  const content: Content = { totals: [], notes: [], listing, site, depthMeans: DEPTH_MEANS, statuses: {} };
  if (!audit) return content;
  const { rules, notes, hasBaseline } = audit;
  for (const { status } of audit.pages()) if (status) content.statuses[status] = (content.statuses[status] ?? 0) + 1;
  const counts = { error: 0, warning: 0, fresh: 0 };
  for (const finding of audit.findings()) {
    const { why = "", how = "" } = rules[finding.rule] ?? {};
    listing.add({ name: finding.rule, tone: finding.severity, why, how }, finding);
    counts[finding.severity]++;
    if (!finding.known) counts.fresh++;
  }
  for await (const { from, to } of audit.referrals()) listing.refer(from, to);
  const totals: Content["totals"] = [
    ...(hasBaseline ? [["new", counts.fresh] as const] : []),
    ["errors", counts.error, counts.error > 0 ? "error" : "good"],
    ["warnings", counts.warning, counts.warning > 0 ? "warning" : "good"],
  ];
  return { ...content, totals, notes, hasBaseline };
}
