import { statSync } from "node:fs";
import { type AuditOptions, type AuditResult, audit as auditPlugin, type SiteFolder, siteFolder } from "@crawl/audit";
import type { Plugin } from "@crawl/core";
import { defineSpider } from "@crawl/spider";
import { readBaseline } from "../audit/baseline.ts";
import { summaryOf } from "../audit/summary.ts";
import { checkTable, writeTable } from "../audit/tables.ts";
import { crawl } from "../crawl.ts";
import type { AuditFlags } from "../flags/audit.ts";
import type { CrawlFlags } from "../flags/groups.ts";
import { addressOf, isFile } from "../input/address.ts";
import { auditReport } from "../report/audit-report.ts";
import { printLines } from "../terminal/print.ts";
import { usageError } from "../usage-error.ts";

type Flags = CrawlFlags & AuditFlags;

const HAS_FINDINGS = 3;

function checkFlags({ incremental, redis, maxItems, canonicalOnly, skipNoindex }: Flags): void {
  if (incremental)
    throw usageError("An audit cannot be --incremental, since an unchanged page's links can break. Use --baseline.");
  if (redis) throw usageError("An audit cannot use --redis, since its rules need the whole link graph. Use --state.");
  if (maxItems) throw usageError("An audit cannot use --max-items, which would hide findings. Use --max-pages.");
  if (canonicalOnly || skipNoindex)
    throw usageError(
      "An audit's items are findings, so --canonical-only and --skip-noindex do not apply. Use --ignore.",
    );
}

function folderOf(target: string, { baseUrl, cache, writeSitemap }: Flags): SiteFolder | undefined {
  if (!isFile(target)) {
    if (/^(?:\.{0,2}\/(?!\/)|[\w-]+(?:\/|$))/.test(target) && !/^localhost\b/.test(target))
      throw usageError(
        `There is no folder at ${target}. Give a built site's folder, or an address such as example.com.`,
      );
    if (baseUrl) throw usageError(`--base-url is for a folder, and there is none at ${target}.`);
    return undefined;
  }
  if (!statSync(target).isDirectory()) throw usageError(`${target} is a file. Give the site's folder, or its address.`);
  if (cache) throw usageError("A folder cannot be audited with --cache, which would replay its earlier files.");
  if (writeSitemap !== undefined && !baseUrl)
    throw usageError("A folder's sitemap needs the address where the site will live. Give --base-url.");
  return siteFolder(target, { baseUrl: baseUrl && addressOf(baseUrl) });
}

export async function audit(target: string, flags: Flags): Promise<number> {
  checkFlags(flags);
  const folder = folderOf(target, flags);
  const url = folder?.startUrl ?? addressOf(target);
  const subject = folder && !flags.baseUrl ? target : new URL(url).host;
  const { external, failOn, allow, deny, domain: allowDomains, pages, links } = flags;
  const tables = [pages, links].filter((path) => path !== undefined);
  for (const path of tables) checkTable(path);
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline);
  const isSummarised = process.stdout.isTTY && !flags.output;
  let summary: string[] = [];
  let passed = true;

  function plugins(pathOf: (name: string) => string): Plugin[] {
    const report = flags.report === undefined ? undefined : auditReport(subject, baseline !== undefined);
    async function onResult(result: AuditResult): Promise<void> {
      passed = result.passed;
      if (pages) await writeTable(result.pages(), pathOf(pages), flags);
      if (links) await writeTable(result.links(), pathOf(links), flags);
      if (flags.report) await report?.write(pathOf(flags.report), result);
      summary = summaryOf(result, { isFull: isSummarised, hasBaseline: baseline !== undefined, failOn });
    }
    const ignore = flags.ignore as AuditOptions["ignore"];
    const options = { root: folder?.baseUrl, external, allowDomains, allow, deny, ignore, baseline, failOn, onResult };
    return [report?.plugin ?? [], auditPlugin(options) as Plugin, folder ?? []].flat();
  }

  const about = { subject, recipe: "", files: tables.concat(flags.report ?? []), plugins, mayBeEmpty: true };
  const code = await crawl(
    defineSpider<unknown>({ startUrls: [url], discoverSitemaps: true, guards: true, allowDomains }),
    // Broken pages are what an audit is there to find, so no share of them fails the run.
    { maxFailureRate: 1, ...flags, report: undefined, ...(isSummarised && { output: [] }) },
    about,
  );
  if (isSummarised) await printLines(summary, (line) => `${line}\n`);
  else if (!flags.quiet || !passed) for (const line of summary) process.stderr.write(`${line}\n`);
  return code === 0 && !passed ? HAS_FINDINGS : code;
}
