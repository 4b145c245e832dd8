import { writeFile } from "node:fs/promises";
import { type AuditResult, RULES } from "@crawl/audit";
import type { Extension, Result } from "@crawl/core";
import { Activity } from "./activity.ts";
import { Listing } from "./page/listing.ts";
import { type Report, renderPage } from "./page/page.ts";
import { SitePicture } from "./page/site-picture.ts";

interface AuditReport {
  /** Gathers the crawl's timings. Use it before the audit's plugin. */
  plugin: Extension;
  write: (path: string, audit: AuditResult) => Promise<void>;
}

/** The report of `crawl audit`. */
export function auditReport(subject: string, hasBaseline: boolean): AuditReport {
  const activity = new Activity();
  let result: Result;
  return {
    plugin: {
      name: "report",
      setup: async (context) => ({ on: await activity.listen(context) }),
      afterCrawl(ended) {
        result = ended;
      },
    },
    write(path, { findings, pages, notes }) {
      const site = new SitePicture();
      for (const { url, type, clicks } of pages()) if (type?.includes("html")) site.add(url, clicks);
      const listing = new Listing(site.origin);
      const counts = { error: 0, warning: 0, fresh: 0 };
      for (const finding of findings()) {
        const { severity, why, how } = RULES[finding.rule];
        listing.add({ name: finding.rule, tone: severity, why, how }, finding);
        counts[severity]++;
        if (!finding.known) counts.fresh++;
      }
      const totals: Report["totals"] = [
        ["errors", counts.error, counts.error > 0 ? "error" : "good"],
        ["warnings", counts.warning, counts.warning > 0 ? "warning" : "good"],
      ];
      if (hasBaseline) totals.push(["new", counts.fresh]);
      const picture = site.render("the fewest clicks from the start page");
      const title = `Audit of ${subject}`;
      return writeFile(path, renderPage({ title, result, totals, notes, listing, picture, activity, hasBaseline }));
    },
  };
}
