import type { Finding } from "@crawl/audit";
import { defineJob, type Job } from "../job.ts";
import type { AuditJobOptions } from "./options.ts";

/** What `defineAudit` gives. Its result has `passed`: whether the site was read, and has no new finding as severe as `failOn`. */
export type AuditJob = Job<Finding<string>, AuditJobOptions, { passed: boolean }>;

/**
 * Makes the job that `crawl audit` runs. Its items are findings.
 *
 * ```ts
 * const { items: findings, passed } = await defineAudit({ target: "example.com", external: false }).start();
 * ```
 */
export const defineAudit = (options: AuditJobOptions): AuditJob =>
  // Loaded on demand, so that other jobs start without the audit's code.
  defineJob("audit", options, async (merged) => (await import("./plan.ts")).planAudit(merged)) as AuditJob;
