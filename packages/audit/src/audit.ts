import type { Hooks, Plugin } from "@crawl/core";
import { isHtml } from "@crawl/html";
import { admission } from "./collect/admission.ts";
import { CHECKED, FAILED, PROBED } from "./collect/checks.ts";
import { Collector } from "./collect/collector.ts";
import { PageChecks } from "./collect/page-checks.ts";
import { optionError } from "./errors.ts";
import { NOWHERE } from "./folder/site-folder.ts";
import { judge } from "./judge/judge.ts";
import { loginWall } from "./judge/login-wall.ts";
import { OldSite } from "./move/old-site.ts";
import { type AuditOptions, checkOptions } from "./options.ts";
import type { AuditResult, Finding } from "./result.ts";
import type { AuditRule, Rules } from "./rule.ts";
import { ruleSet } from "./rule-set.ts";
import { RULES } from "./rules.ts";

declare module "@crawl/core" {
  interface Provides {
    /** An audit's rules, by name. */
    auditRules?: Record<string, AuditRule>;
  }
  interface Events<Item> {
    /** An audit has judged the site. The lists can be read until the `afterCrawl` hooks have ended. */
    audit: AuditResult<string>;
  }
}

const NOT_SHARED =
  "An audit cannot be shared between workers, since its rules need the whole link graph in one process.";
const NOT_INCREMENTAL = "An audit cannot be incremental, since an unchanged page's links can break. Use a baseline.";

/**
 * Crawls a site, checks every reference on it once, and gives findings as the crawl's items. It follows links itself,
 * and brings the handler `parse`.
 *
 * ```ts
 * const spider = defineSpider({ startUrls: ["https://example.com/"], discoverSitemaps: true, plugins: [audit()] });
 * const { items: findings } = await spider.start();
 * ```
 */
export function audit(options?: AuditOptions): Plugin<Finding>;
/** Where plugins add rules, `audit<string>()` gives findings that may have any rule's name. */
export function audit<Name extends string>(options?: AuditOptions<Name>): Plugin<Finding<Name>>;
export function audit(given: AuditOptions<never> = {}): Plugin<Finding> | Plugin<Finding<string>> {
  const options = given as AuditOptions<string>;
  checkOptions(options);
  const baseline = options.baseline && new Set(Array.from(options.baseline, ({ rule, url }) => `${rule} ${url}`));
  const old = options.before && new OldSite(options.before);
  return {
    name: "audit",
    stage: "flow",
    async setup(context) {
      if (context.shared) throw optionError(NOT_SHARED);
      const collector = await Collector.open(context, options, old);
      const { records, urls } = collector.collected;
      let rules: Rules;
      let pageChecks: PageChecks;
      let untried = old;
      let outcome: AuditResult<string> | undefined;
      const listeners: Hooks<Finding<string>>["on"] = {
        page: ({ page }) => collector.visits.answered(page.request, page),
        fail: (failure) => collector.visits.failed(failure),
        skip(skip) {
          if (skip.satisfied) context.stop("incremental", { failure: NOT_INCREMENTAL });
          else collector.skipped(skip);
        },
      };
      // The sitemap plugin's event, whose package need not be installed.
      const sitemap = ({ url, violations = [] }: { url: string; violations?: string[] }): void => {
        if (violations.length > 0) records.set("violations", urls.idOf(url), violations);
      };
      return {
        // Other plugins' rules take the place of built-in ones, whichever plugin comes first.
        provides: { auditRules: { ...RULES, ...context.provided("auditRules") } },
        async beforeCrawl() {
          rules = ruleSet(context.provided("auditRules"), options.ignore);
          pageChecks = await PageChecks.open(context, rules);
        },
        handlers: {
          parse: () => {},
          [CHECKED]: (page) => collector.checked(page),
          [PROBED]: (page) => collector.probed(page),
        },
        errorHandlers: { [FAILED]: () => {} },
        admit: admission(context, options, collector.collected),
        fetch: (request, next) => collector.fetch(request, next),
        async extract(page, harvest) {
          if (isHtml(page)) collector.page(page, harvest, await pageChecks.check(page));
        },
        on: Object.assign(listeners, { sitemap }),
        async idle() {
          await Promise.all(collector.adding.splice(0));
          // Last, when the crawl has met most of them, and the start page has shown which origin is the site's.
          const requests = await untried?.requests(collector.collected);
          untried = undefined;
          if (requests) await context.add(requests);
        },
        judge: (result) => loginWall(collector.collected, result),
        async *conclude(result) {
          outcome = await judge(collector.collected, result, {
            ...options,
            rules,
            baseline,
            lateRules: pageChecks.late,
            fileAt: context.provided("siteFiles")[NOWHERE],
          });
          context.emit("audit", outcome);
          for (const note of outcome.notes) context.logger.info(note);
          for (const { rule, severity, url, detail, from, count, known } of outcome.findings())
            yield { rule, severity, url, detail, from, count, ...(baseline && { new: !known }) };
        },
        async afterCrawl() {
          if (outcome) await options.onResult?.(outcome);
        },
      };
    },
  } satisfies Plugin<Finding<string>>;
}
