import type { AuditResult } from "@crawl/audit";
import { Listing } from "./page/listing.ts";
import type { Content } from "./page/page.ts";
import { SitePicture } from "./page/site-picture.ts";

/** What an audit's report shows. */
export function auditReport({ findings, pages, notes, rules, hasBaseline }: AuditResult): Content {
  const site = new SitePicture();
  for (const { url, type, clicks } of pages()) if (type?.includes("html")) site.add(url, clicks);
  const listing = new Listing(site.origin);
  const counts = { error: 0, warning: 0, fresh: 0 };
  for (const finding of findings()) {
    const { why = "", how = "" } = rules[finding.rule] ?? {};
    listing.add({ name: finding.rule, tone: finding.severity, why, how }, finding);
    counts[finding.severity]++;
    if (!finding.known) counts.fresh++;
  }
  const totals: Content["totals"] = [
    ["errors", counts.error, counts.error > 0 ? "error" : "good"],
    ["warnings", counts.warning, counts.warning > 0 ? "warning" : "good"],
  ];
  if (hasBaseline) totals.push(["new", counts.fresh]);
  return { totals, notes, listing, picture: site.render("the fewest clicks from the start page"), hasBaseline };
}
