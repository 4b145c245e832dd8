import { writeFile } from "node:fs/promises";
import type { AuditResult } from "@crawl/audit";
import type { Extension, Hooks } from "@crawl/core";
import { Activity } from "./activity.ts";
import { auditReport } from "./audit-report.ts";
import { CrawlReport } from "./crawl-report.ts";
import { renderPage } from "./page/page.ts";
import { sideFile } from "./side-file.ts";

/** What `report` takes. */
export interface ReportOptions {
  /** What the report's title calls the crawl. Default: the host of the first start URL. */
  subject?: string;
}

/**
 * Writes one self-contained HTML page about the run when it ends: an audit's findings, or an ordinary crawl's broken
 * links, redirects and sitemap problems.
 *
 * ```ts
 * await defineSite({ urls: ["example.com"], plugins: [report("crawl.html")] }).start();
 * ```
 */
export const report = (file: string, { subject }: ReportOptions = {}): Extension =>
  sideFile("report", file, async (path, written, context) => {
    const activity = new Activity();
    // An audit keeps its own records, so nothing is logged for it. That is known once every plugin is set up.
    let isAudit: boolean | undefined;
    const isCrawl = (): boolean => {
      isAudit ??= "broken-link" in context.provided("auditRules");
      return !isAudit;
    };
    const crawl = new CrawlReport(context);
    const listeners = Object.entries(crawl.listeners ?? {}).map(([name, listener]) => [
      name,
      (event: never) => isCrawl() && listener(event, context),
    ]);
    let audit: AuditResult | undefined;
    let name = subject;
    return {
      extract: (page, harvest) => (isCrawl() ? crawl.extract?.(page, harvest, context) : undefined),
      on: {
        ...(await activity.listen(context)),
        ...(Object.fromEntries(listeners) as Hooks["on"]),
        seed({ url }) {
          name ??= new URL(url).host;
        },
        audit(result) {
          audit = result;
        },
      },
      async afterCrawl(result) {
        const content = audit ? auditReport(audit) : isCrawl() && (await crawl.content(result));
        if (!content) return;
        const title = `${audit ? "Audit of" : "Crawl report:"} ${name ?? "the site"}`;
        await writeFile(path, renderPage({ ...content, title, result, activity }));
        written();
      },
    };
  });
