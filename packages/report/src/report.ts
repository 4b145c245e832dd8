import { realpathSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, relative, sep } from "node:path";
import type { AuditResult } from "@crawl/audit";
import type { Context, Extension, Hooks } from "@crawl/core";
import { Activity } from "./activity.ts";
import { auditReport } from "./audit-report.ts";
import type {} from "./bus.ts";
import { CrawlReport } from "./crawl-report.ts";
import { Night } from "./night.ts";
import { renderPage } from "./page/page.ts";
import type { SitePages } from "./page/site-pages.ts";
import { Strings } from "./page/strings.ts";
import { sideFile } from "./side-file.ts";
import { FirstTroubles, verdictOf } from "./verdict.ts";

/** What `report` takes. */
export interface ReportOptions {
  /** What the report's title calls the crawl. Default: the host of the first start URL. */
  subject?: string;
}

type Listeners = NonNullable<Hooks["on"]>;

/** Joins sets of listeners, each of which hears events only while its test passes. */
function together(...sets: [Listeners, isOn: () => boolean][]): Listeners {
  const names = new Set(sets.flatMap(([listeners]) => Object.keys(listeners) as (keyof Listeners)[]));
  const listenerOf = (name: keyof Listeners) => (event: never, context: Context) => {
    for (const [listeners, isOn] of sets) if (isOn()) listeners[name]?.(event, context);
  };
  return Object.fromEntries(Array.from(names, (name) => [name, listenerOf(name)]));
}

/** A folder with no base URL has addresses that lead nowhere, so its pages link to their files, relative to the report. */
function linksToFiles({ provided }: Context, reportPath: string): ((url: string) => string | undefined) | undefined {
  const [, fileAt] = Object.entries(provided("siteFiles")).find(([base]) => base.endsWith(".invalid/")) ?? [];
  if (!fileAt) return undefined;
  const folder = realpathSync(dirname(reportPath));
  return (url) => {
    const file = fileAt(url);
    return file && [".", ...relative(folder, file).split(sep).map(encodeURIComponent)].join("/");
  };
}

/**
 * Writes one self-contained HTML page about the run when it ends: its verdict and its pages, with an audit's findings
 * or an ordinary crawl's changes, broken links, redirects and sitemap problems.
 *
 * ```ts
 * await defineSite({ urls: ["example.com"], plugins: [report("crawl.html")] }).start();
 * ```
 */
export const report = (file: string, { subject }: ReportOptions = {}): Extension =>
  sideFile("report", file, async (path, written, context) => {
    const [activity, troubles, crawl] = [new Activity(), new FirstTroubles(), new CrawlReport(context)];
    const night = await Night.open(context);
    // An audit keeps its own records, so nothing is logged for it. That is known once every plugin is set up.
    let isAudit: boolean | undefined;
    const isCrawl = (): boolean => {
      isAudit ??= "broken-link" in context.provided("auditRules");
      return !isAudit;
    };
    let audit: AuditResult<string> | undefined;
    let start: URL | undefined;
    const stringsFor = (site: SitePages): Strings =>
      new Strings(site.origin ?? start?.origin ?? "", linksToFiles(context, path));
    return {
      extract: (page, harvest) => (isCrawl() ? crawl.extract?.(page, harvest, context) : undefined),
      on: {
        ...(await activity.listen(context)),
        ...together([troubles.listeners, () => true], [crawl.listeners, isCrawl]),
        seed({ url }) {
          start ??= new URL(url);
        },
        audit(result) {
          audit = result;
        },
        change: ({ item }) => night.note(item),
      },
      async afterCrawl(result) {
        const content = await (isCrawl() ? crawl.content(result, stringsFor) : auditReport(audit, stringsFor));
        const title = `${isCrawl() ? "Crawl report:" : "Audit of"} ${subject ?? start?.host ?? "the site"}`;
        const [verdict, changes] = [verdictOf(result, troubles.lines, audit), await night.changes()];
        await writeFile(path, renderPage({ ...content, title, result, verdict, changes, activity }));
        written();
      },
    };
  });
