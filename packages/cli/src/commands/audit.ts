import type { Extension } from "@crawl/core";
import { type AuditJob, type AuditJobOptions, defineAudit } from "@crawl/jobs";
import { isFile } from "@crawl/jobs/address";
import type { Spider } from "@crawl/spider";
import { crawl } from "../crawl.ts";
import type { AuditFlags } from "../flags/audit.ts";
import type { CrawlFlags } from "../flags/groups.ts";
import type { SaveFlags } from "../flags/plugins.ts";
import { summaryOf } from "../terminal/audit-summary.ts";
import { printLines } from "../terminal/print.ts";

const HAS_FINDINGS = 3;

export async function audit(target: string, flags: CrawlFlags & AuditFlags & SaveFlags): Promise<number> {
  const { baseUrl, allow, deny, domain: allowDomains, ignore, baseline, before, redirects, pages, links } = flags;
  const options = {
    target,
    external: flags.external ? undefined : false,
    failOn: flags.failOn === "error" ? undefined : flags.failOn,
    ...{ baseUrl, allowDomains, allow, deny, ignore, baseline, before, redirects, pages, links },
    maxAgeMs: flags.maxAge,
  } as AuditJobOptions;
  if (flags.saveJob !== undefined)
    return (await import("../save/save-job.ts")).saveJob("defineAudit", options, { ...flags, maxAge: undefined });
  return runAudit(defineAudit(options), flags);
}

/** Runs an audit, and prints its findings by rule on a terminal, or else only its verdict. */
export async function runAudit(job: AuditJob, { maxAge: maxAgeMs, ...flags }: CrawlFlags): Promise<number> {
  const { target, baseUrl, output, failOn = "error" } = job.options;
  const isFull = Boolean(process.stdout.isTTY) && !flags.output && !output;
  let summary: string[] = [];
  let passed = true;
  const listener: Extension = {
    name: "audit-summary",
    on: {
      audit(result) {
        passed = result.passed;
        summary = summaryOf(result, { isFull, failOn });
      },
    },
  };
  const isFolder = !baseUrl && isFile(String(target));
  const code = await crawl(job as Spider<unknown>, flags, {
    subject: isFolder ? String(target) : undefined,
    options: { plugins: [listener], ...{ maxAgeMs } },
    output: isFull ? [] : undefined,
    mayBeEmpty: true,
  });
  if (isFull) await printLines(summary, (line) => `${line}\n`);
  else if (!flags.quiet || !passed) for (const line of summary) process.stderr.write(`${line}\n`);
  return code === 0 && !passed ? HAS_FINDINGS : code;
}
